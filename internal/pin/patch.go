package pin

import (
	"bytes"
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/detvet/detvet/internal/gocmd"
)

// additions holds the code that pinning adds to the standard library.
//
//go:embed all:_std
var additions embed.FS

// A hook makes the toolchain's own code call the additions. It adds no line, so
// tracebacks stay true.
type hook struct {
	pattern string // compiled when it is used, since go vet starts detvet for each package
	replace string
}

func after(pattern, code string) hook {
	return hook{pattern, "${0}" + code}
}

var (
	// inserted counts each new key of a map.
	inserted = after(`^\t+m\.used\+\+`, "; m.detvetInserted()")
	// placed dates each entry that is put in a table. The table's count is right
	// for the entries of a small map that has just grown; detvetMoved redates
	// those that come from another table.
	placed = after(`^\t+t\.used\+\+`, "; t.detvetPlaced(typ, g, i, uint32(t.used))")
	// dated gives placed the map's own clock where the key is new to the map.
	dated = hook{`uint32\(t\.used\)(\)\s+m\.used\+\+)`, "m.detvetNow()${1}"}
)

// An edit is the change to one file of the standard library.
//
// The additions go at the end of existing files, and not in new ones. A
// generator that uses go/packages opens on disk every file that go list names.
type edit struct {
	file     string
	hooks    []hook
	appended []string // files in the same folder of _std
}

const runtimeMapFile = "runtime/map.go"

var edits = []edit{
	{
		file: "internal/runtime/maps/table.go",
		hooks: []hook{
			after(`^type table struct \{`, " detvet detvetLedger;"),
			after(`^func \(it \*Iter\) Init\(typ \*abi\.MapType, m \*Map\) \{`, " if DetvetOn { it.detvetInit(typ, m); return };"),
			after(`^func \(it \*Iter\) Next\(\) \{`, " if DetvetOn { it.detvetNext(); return };"),
			after(`^func \(t \*table\) Clear\(typ \*abi\.MapType\) \{`, " t.detvetForget();"),
			after(`^\t+newTable\.uncheckedPutSlot\(typ, hash, key, elem\)`, "; newTable.detvetMoved(t, i, j)"),
			after(`^\t\*t2 = \*t\b`, "; t2.detvetCloned()"),
			after(`^\t+m\.used--`, "; m.detvetDeleted()"),
			placed, dated, inserted,
		},
		appended: []string{"clock.go", "iter.go", "ledger.go", "malloc.go", "rank.go"},
	},
	{file: "internal/runtime/maps/map.go", hooks: []hook{inserted}},
	{file: "internal/runtime/maps/runtime.go", hooks: []hook{placed, dated, inserted}},
	{file: "internal/runtime/maps/runtime_fast32.go", hooks: []hook{placed, dated, inserted}},
	{file: "internal/runtime/maps/runtime_fast64.go", hooks: []hook{placed, dated, inserted}},
	{file: "internal/runtime/maps/runtime_faststr.go", hooks: []hook{inserted}},
	{
		file: "internal/sync/hashtriemap.go",
		hooks: []hook{
			after(`^\tvalue +V$`, "; detvetBorn uint64"),
			after(`^\t\tvalue: value,`, " detvetBorn: detvetTick(),"),
			after(`^\t+e := newEntryNode\(key, new\)`, "; e.detvetBorn = head.detvetBorn"),
			after(`^\t+eNew := newEntryNode\(key, new\)`, "; eNew.detvetBorn = e.detvetBorn"),
			after(`^func \(ht \*HashTrieMap\[K, V\]\) Range\(yield func\(K, V\) bool\) \{\s+ht\.init\(\)`, "; if detvetPinned() { ht.detvetRange(yield); return }"),
		},
		appended: []string{"range.go"},
	},
	{file: runtimeMapFile, appended: []string{"log.go", "seed.go", "site.go"}},
	{file: "runtime/create_file_unix.go", appended: []string{"file_unix.go"}},
	{file: "runtime/create_file_nounix.go", appended: []string{"file_other.go"}},
	{file: "syscall/syscall_windows.go", appended: []string{"log_windows.go"}},
	{
		file: "testing/allocs.go",
		hooks: []hook{
			after(`^\truntime\.ReadMemStats\(&memstats\)`, "; memstats.Mallocs -= detvetMallocs()"),
			after(`^\tmallocs \+= memstats\.Mallocs`, "; mallocs = uint64(max(0, int64(mallocs)))"),
		},
		appended: []string{"mallocs.go"},
	},
}

// patch returns the overlay for the standard library in src. It reads that as
// g sees it, so it keeps what the user's own overlay has changed.
func patch(g *gocmd.Go, src string) (gocmd.Overlay, error) {
	folders, err := declareFolders(src)
	if err != nil {
		return nil, err
	}
	overlay := gocmd.Overlay{}
	for _, e := range edits {
		file := filepath.Join(src, e.file)
		code, err := g.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if !bytes.Contains(code, []byte("detvet")) { // or else one detvet runs under another
			if code, err = e.apply(code); err != nil {
				return nil, err
			}
			if e.file == runtimeMapFile {
				code = append(code, folders...)
			}
		}
		overlay[file] = code
	}
	return overlay, nil
}

func (e edit) apply(code []byte) ([]byte, error) {
	code = bytes.ReplaceAll(code, []byte("\r\n"), []byte("\n"))
	for _, h := range e.hooks {
		find := regexp.MustCompile("(?m)" + h.pattern)
		if !find.Match(code) {
			return nil, fmt.Errorf("%s has nothing that matches %s", e.file, h.pattern)
		}
		code = find.ReplaceAll(code, []byte(h.replace))
	}
	for _, name := range e.appended {
		addition, err := additions.ReadFile(path.Join("_std", path.Dir(e.file), name))
		if err == nil {
			code, err = join(code, addition)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.file, err)
		}
	}
	return code, nil
}

// join appends the declarations of one Go file to another. The imports that
// they need go on the line of the package clause, so no line moves.
func join(code, addition []byte) ([]byte, error) {
	first, err := parser.ParseFile(token.NewFileSet(), "", code, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	second, err := parser.ParseFile(token.NewFileSet(), "", addition, parser.ImportsOnly)
	if err != nil {
		return nil, err
	}
	var imports []byte
	for _, needed := range second.Imports {
		if !slices.ContainsFunc(first.Imports, func(has *ast.ImportSpec) bool { return has.Name == nil && has.Path.Value == needed.Path.Value }) {
			imports = append(imports, "; import "+needed.Path.Value...)
		}
	}
	clauseEnd, importsEnd := first.Name.End()-first.FileStart, second.End()-second.FileStart
	return slices.Concat(code[:clauseEnd], imports, code[clauseEnd:], addition[importsEnd:]), nil
}

// declareFolders returns the constant by which a program built with -trimpath
// tells the standard library's files from those of a module with no dot in its path.
func declareFolders(src string) (string, error) {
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
	return fmt.Sprintf("\nconst detvetStdFolders = %q\n", folders), err
}
