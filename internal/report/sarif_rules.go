package report

import (
	"go/doc/comment"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/analysis"
)

// newSARIFRule describes an analyzer in the words of its documentation.
// The help is no message with placeholders, so the braces of its examples stay single.
func newSARIFRule(a *analysis.Analyzer) sarifRule {
	title, body, _ := strings.Cut(a.Doc, "\n")
	markdown := new(comment.Printer).Markdown(new(comment.Parser).Parse(a.Doc))
	return sarifRule{
		ID:               a.Name,
		Name:             a.Name,
		ShortDescription: sarifText{gitHubLimits.clip(title)},
		FullDescription:  sarifText{gitHubLimits.clip(describe(title, body))},
		Help:             sarifHelp{a.Doc, string(markdown)},
		HelpURI:          a.URL,
	}
}

// describe returns the title as a sentence, and then the first and the last
// paragraph of the body. Those between them belong to the examples.
func describe(title, body string) string {
	paragraphs := strings.Split(strings.Trim(body, "\n"), "\n\n")
	if n := len(paragraphs); n > 2 {
		paragraphs = []string{paragraphs[0], paragraphs[n-1]}
	}
	first, size := utf8.DecodeRuneInString(title)
	description := string(unicode.ToUpper(first)) + title[size:] + "."
	for _, paragraph := range paragraphs {
		text := strings.Join(strings.Fields(paragraph), " ")
		if lead, beforeExample := strings.CutSuffix(text, ":"); beforeExample {
			text = lead + "."
			if last := strings.LastIndex(lead, ". ") + 1; slices.Contains(strings.Fields(strings.ToLower(lead[last:])), "this") {
				text = lead[:last] // "This one is wrong:" means nothing without the example
			}
		}
		if isExample := strings.HasPrefix(paragraph, "\t"); text != "" && !isExample {
			description += " " + text
		}
	}
	return description
}
