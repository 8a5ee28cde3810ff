package repair

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/detvet/detvet/internal/gocmd"
	"github.com/detvet/detvet/internal/vet"
)

// A builder compiles packages with their tests. The compiler rejects some code
// that the analysis accepts, such as a function with no body.
type builder struct {
	driver        *vet.Driver
	files         checkout
	buildsAtFirst map[*gocmd.Package]bool // for the packages that were tried
	failures      []string                // the errors of those that do not
}

// lockBroken locks the packages that these findings' fixes edit, if they do not
// build as they are on disk. No fix to them could be checked.
func (b *builder) lockBroken(ctx context.Context, findings []*vet.Finding, notAnalysed []string) error {
	var paths []string
	for _, f := range findings {
		for _, e := range f.Fixes[0].Edits {
			if file := b.files[e.File]; file != nil && file.locked == "" && !b.buildsAtFirst[file.pkg] {
				paths = append(paths, e.File)
			}
		}
	}
	packages := b.packagesOf(paths)
	problems, err := b.driver.Compile(ctx, nil, packages)
	if err != nil {
		return err
	}
	for _, p := range packages {
		b.buildsAtFirst[p] = len(problems[p.ImportPath]) == 0
		if !slices.Contains(notAnalysed, p.ImportPath) { // or the analysis has given the errors
			b.failures = append(b.failures, problems[p.ImportPath]...)
		}
	}
	for _, file := range b.files {
		if builds, tried := b.buildsAtFirst[file.pkg]; tried && !builds {
			file.locked = "the package or its tests do not build"
		}
	}
	return nil
}

// errorPosition matches the start of a compiler's message. The position is in a
// temporary copy of the file, so it would tell the user nothing.
var errorPosition = regexp.MustCompile(`^.*?\.go:\d+(:\d+)?: `)

// firstError compiles the packages of the changed files, on top of earlier
// changes, and returns the first error. It is empty if they build.
func (b *builder) firstError(ctx context.Context, earlier, changed gocmd.Overlay) (string, error) {
	packages := b.packagesOf(slices.Sorted(maps.Keys(changed)))
	overlay := gocmd.Overlay{}
	maps.Copy(overlay, earlier)
	maps.Copy(overlay, changed)
	problems, err := b.driver.Compile(ctx, overlay, packages)
	if err != nil {
		return "", err
	}
	for _, p := range packages {
		if list := problems[p.ImportPath]; len(list) > 0 {
			first, rest, _ := strings.Cut(list[0], "\n")
			if strings.HasPrefix(first, "# ") && rest != "" { // the name of the package
				first, _, _ = strings.Cut(rest, "\n")
			}
			return errorPosition.ReplaceAllString(first, ""), nil
		}
	}
	return "", nil
}

func (b *builder) packagesOf(paths []string) []*gocmd.Package {
	var packages []*gocmd.Package
	for _, path := range paths {
		if p := b.files[path].pkg; !slices.Contains(packages, p) {
			packages = append(packages, p)
		}
	}
	return packages
}
