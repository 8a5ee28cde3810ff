package pin

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/detvet/detvet/internal/gocmd"
)

// added holds the files that pinning adds to the standard library.
//
//go:embed all:_std
var added embed.FS

// A hook makes the toolchain's own code call the added files. It adds no line,
// so tracebacks stay true.
type hook struct {
	find    *regexp.Regexp
	replace string
}

func after(pattern, code string) hook {
	return hook{regexp.MustCompile(`(?m)` + pattern), "${0}" + code}
}

var (
	inserted = after(`^\t+m\.used\+\+`, "; m.detvetInserted()")
	// An entry that the map does not count here is one of its first nine, or is being moved.
	placed = after(`^\t+t\.used\+\+`, "; t.detvetPlaced(typ, g, i, uint32(t.used))")
	dated  = hook{regexp.MustCompile(`uint32\(t\.used\)(\)\s+m\.used\+\+)`), "m.detvetNow()${1}"}
)

// hooks lists what must be found in each file, and what is put there.
var hooks = []struct {
	file  string
	hooks []hook
}{
	{"internal/runtime/maps/table.go", []hook{
		after(`^type table struct \{`, " detvet detvetLedger;"),
		after(`^func \(it \*Iter\) Init\(typ \*abi\.MapType, m \*Map\) \{`, " if DetvetOn { it.detvetInit(typ, m); return };"),
		after(`^func \(it \*Iter\) Next\(\) \{`, " if DetvetOn { it.detvetNext(); return };"),
		after(`^func \(t \*table\) Clear\(typ \*abi\.MapType\) \{`, " t.detvetForget();"),
		after(`^\t+newTable\.uncheckedPutSlot\(typ, hash, key, elem\)`, "; newTable.detvetMoved(t, i, j)"),
		after(`^\t\*t2 = \*t\b`, "; t2.detvetCloned()"),
		after(`^\t+m\.used--`, "; m.detvetDeleted()"),
		placed, dated, inserted,
	}},
	{"internal/runtime/maps/map.go", []hook{inserted}},
	{"internal/runtime/maps/runtime.go", []hook{placed, dated, inserted}},
	{"internal/runtime/maps/runtime_fast32.go", []hook{placed, dated, inserted}},
	{"internal/runtime/maps/runtime_fast64.go", []hook{placed, dated, inserted}},
	{"internal/runtime/maps/runtime_faststr.go", []hook{inserted}},
	{"internal/sync/hashtriemap.go", []hook{
		after(`^\tvalue +V$`, "; detvetBorn uint64"),
		after(`^\t\tvalue: value,`, " detvetBorn: detvetTick(),"),
		after(`^\t+e := newEntryNode\(key, new\)`, "; e.detvetBorn = head.detvetBorn"),
		after(`^\t+eNew := newEntryNode\(key, new\)`, "; eNew.detvetBorn = e.detvetBorn"),
		after(`^func \(ht \*HashTrieMap\[K, V\]\) Range\(yield func\(K, V\) bool\) \{\s+ht\.init\(\)`, "; if detvetPinned() { ht.detvetRange(yield); return }"),
	}},
	{"testing/allocs.go", []hook{
		after(`^\truntime\.ReadMemStats\(&memstats\)`, "; memstats.Mallocs -= detvetMallocs()"),
		after(`^\tmallocs \+= memstats\.Mallocs`, "; mallocs = uint64(max(0, int64(mallocs)))"),
	}},
}

// patch returns the overlay for the standard library in src. It reads that as
// g sees it, so it keeps what the user's own overlay has changed.
func patch(g *gocmd.Go, src string) (gocmd.Overlay, error) {
	overlay := gocmd.Overlay{}
	for _, h := range hooks {
		path := filepath.Join(src, h.file)
		code, err := g.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(code, []byte("detvet")) { // or else one detvet runs under another
			code = bytes.ReplaceAll(code, []byte("\r\n"), []byte("\n"))
			for _, hook := range h.hooks {
				if !hook.find.Match(code) {
					return nil, fmt.Errorf("%s has nothing that matches %s", h.file, strings.TrimPrefix(hook.find.String(), "(?m)"))
				}
				code = hook.find.ReplaceAll(code, []byte(hook.replace))
			}
		}
		overlay[path] = code
	}
	err := fs.WalkDir(added, "_std", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			overlay[filepath.Join(src, strings.TrimPrefix(name, "_std/"))], err = added.ReadFile(name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	overlay[filepath.Join(src, "runtime", "detvet_std.go")], err = listFolders(src)
	return overlay, err
}

// listFolders returns the code by which a program built with -trimpath tells
// the standard library's files from those of a module with no dot in its path.
func listFolders(src string) ([]byte, error) {
	folders := " "
	err := fs.WalkDir(os.DirFS(src), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir() || name == ".":
			return err
		case name == "cmd" || entry.Name() == "testdata":
			return fs.SkipDir
		}
		folders += name + "/ "
		return nil
	})
	return fmt.Appendf(nil, "package runtime\n\nconst detvetStdFolders = %q\n", folders), err
}
