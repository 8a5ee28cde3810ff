package dettest

import (
	"fmt"
	"unicode/utf8"
)

// contrast shows two results around the first byte at which they differ.
func contrast(a, b []byte) string {
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	format := "%s%q%s"
	if !utf8.Valid(a) || !utf8.Valid(b) {
		format = "%s%x%s"
	}
	excerpt := func(text []byte) string {
		const before, after = 32, 64
		from, to := max(0, at-before), min(len(text), at+after)
		head, tail := "", ""
		if from > 0 {
			head = "…"
		}
		if to < len(text) {
			tail = "…"
		}
		return fmt.Sprintf(format+" (%d bytes)", head, text[from:to], tail, len(text))
	}
	return fmt.Sprintf("first difference at byte %d:\n  - %s\n  + %s", at, excerpt(a), excerpt(b))
}
