package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

func TestReportInTheReadme(t *testing.T) {
	_, shown, _ := strings.Cut(testtool.Read(t, testtool.Root(), "README.md"), "report ./testdata/cachekey\n")
	shown, _, _ = strings.Cut(shown, "```")
	if got := testtool.Run(t, testtool.Root(), detvet, "report", "./testdata/cachekey").Expect(t, 1).Stdout; got != shown {
		t.Errorf("the README shows\n%s\nbut the output is\n%s", shown, got)
	}
}

func TestLinksOfTheManual(t *testing.T) {
	readme := filepath.Join(testtool.Root(), "README.md")
	pages, _ := filepath.Glob(filepath.Join(testtool.Root(), "docs", "*.md"))
	link, code := regexp.MustCompile(`\]\(([^)#:]*)#?([^):]*)\)`), regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	for _, page := range append(pages, readme) {
		if page != readme && !strings.Contains(testtool.Read(t, readme), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not lead to %s", filepath.Base(page))
		}
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(testtool.Read(t, page), ""), -1) {
			target, anchor := page, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(testtool.Read(t, target)), anchor) {
				t.Errorf("%s: the link %s leads nowhere", filepath.Base(page), match[0][1:])
			}
		}
	}
}

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(page string) (names []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
