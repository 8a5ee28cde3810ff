package detkey

import (
	"cmp"
	"fmt"
	"unicode/utf8"
)

// escapes holds what RFC 8785 writes for a byte, or "" if it writes the byte itself.
var escapes = func() (table [utf8.RuneSelf]string) {
	for c := range ' ' {
		table[c] = fmt.Sprintf(`\u%04x`, c)
	}
	table['\b'], table['\t'], table['\n'], table['\f'], table['\r'] = `\b`, `\t`, `\n`, `\f`, `\r`
	table['"'], table['\\'] = `\"`, `\\`
	return table
}()

// plain marks the ASCII bytes that need no escape.
var plain = func() (table [256]bool) {
	for c, escape := range escapes {
		table[c] = escape == ""
	}
	return table
}()

func (e *encoder) writeString(s string) *fault {
	out := append(e.out, '"')
	copied := 0
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case plain[c]:
			i++
		case c < utf8.RuneSelf:
			out = append(append(out, s[copied:i]...), escapes[c]...)
			i++
			copied = i
		default:
			_, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 {
				return refuse("invalid UTF-8 at byte %d", i)
			}
			i += size
		}
	}
	e.out = append(append(out, s[copied:]...), '"')
	return nil
}

// writeName writes the name of an object's member, and its colon.
func (e *encoder) writeName(name string) *fault {
	if f := e.writeString(name); f != nil {
		return refuse("the key has %w", f.cause)
	}
	e.out = append(e.out, ':')
	return nil
}

// compareNames orders two names by their UTF-16 code units. It returns 0 only for equal strings.
func compareNames(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return utf16Rank(a[i]) - utf16Rank(b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}

// utf16Rank places a byte of UTF-8 in the order of UTF-16. The two orders
// differ in one way: U+E000 to U+FFFF, which start with 0xEE or 0xEF, come
// after the surrogate pairs that stand for everything above them.
func utf16Rank(c byte) int {
	if c == 0xEE || c == 0xEF {
		return int(c) + 0x100
	}
	return int(c)
}
