package directive

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// pattern matches a directive as people type it: with blanks, in any case, or
	// after another tool's directive in the same comment.
	pattern = onDemand(`(?is)^(?:/\*+|//+|//\s*(?:nolint|lint:|#nosec).*?(?://|\s))\s*detvet\s*:(\s*)([\w-]*)(.*?)(?:\*/)?$`)

	// noColon and inBlock match what is meant as a directive and is not read as one.
	noColon = onDemand(`(?i)^(?://|/\*)detvet[ \t._=-]+(ignore|sink|sorts|unordered|deterministic)\b`)
	inBlock = onDemand(`(?i)\n[ \t*]*detvet:(ignore|sink|sorts|unordered|deterministic)\b`)

	// further matches the start of another comment on the line, but not the // of a URL.
	further = onDemand(`[ \t]//`)
)

// onDemand compiles an expression when it is first used. Most packages have no
// directive, and go vet starts a process for each.
func onDemand(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

const (
	markWord = "deterministic" // asks for a proof
	fileWord = "ignore-file"
)

func isWord(word string) bool {
	return word == "ignore" || word == fileWord || word == markWord || roleWords[word] != nil
}

// A phrase is one directive as it is written: its word, and the text after that.
type phrase struct{ word, text string }

// phrasesIn returns the directives in a comment, and what is wrong with one that cannot be read.
func phrasesIn(comment string) (phrases []phrase, problem string) {
	if !mentionsDetvet(comment) {
		return nil, ""
	}
	if strings.HasPrefix(comment, "//\t") && strings.HasPrefix(strings.TrimSpace(comment[2:]), "//") {
		return nil, "" // an example in a doc comment
	}
	unread := comment
	for {
		match := pattern().FindStringSubmatch(comment)
		if match == nil {
			break
		}
		word, text := strings.ToLower(match[2]), match[3]
		if match[1] != "" && !isWord(word) {
			break // prose: "detvet: a linter"
		}
		comment, unread = "", text
		if at := further().FindStringIndex(text); at != nil {
			text, comment = text[:at[0]], text[at[0]+1:]
		}
		phrases = append(phrases, phrase{word, text})
	}
	if match := noColon().FindStringSubmatch(comment); match != nil {
		problem = "the directive is not read without its colon; write //detvet:" + strings.ToLower(match[1])
	} else if match := inBlock().FindStringSubmatch(unread); match != nil {
		problem = "a directive in the middle of a /* */ comment is not read; write //detvet:" + strings.ToLower(match[1]) + " on a line of its own"
	}
	return phrases, problem
}

// mentionsDetvet spares most comments the regular expressions.
func mentionsDetvet(comment string) bool {
	const name = "detvet"
	for i := 0; i+len(name) <= len(comment); i++ {
		if (comment[i] == 'd' || comment[i] == 'D') && strings.EqualFold(comment[i:i+len(name)], name) {
			return true
		}
	}
	return false
}
