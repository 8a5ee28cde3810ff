package detkey

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A rewriter reads the output of a MarshalJSON, and writes it in canonical form.
// The decoder of encoding/json would not do: it replaces bad text and merges
// duplicate keys without a word.
type rewriter struct {
	*encoder
	text string
	pos  int
}

// writeJSON writes the canonical form of the JSON text.
func (e *encoder) writeJSON(text string) *fault {
	r := rewriter{encoder: e, text: text}
	if f := r.value(); f != nil {
		return f
	}
	if r.peek(); r.pos < len(text) {
		return r.malformed()
	}
	return nil
}

func (r *rewriter) malformed() *fault {
	return refuse("MarshalJSON returned invalid JSON, at byte %d", r.pos)
}

// peek skips white space, and returns the next byte, or 0 at the end.
func (r *rewriter) peek() byte {
	for ; r.pos < len(r.text); r.pos++ {
		if c := r.text[r.pos]; c != ' ' && c != '\t' && c != '\n' && c != '\r' {
			return c
		}
	}
	return 0
}

// accept skips white space, and then c if that comes next.
func (r *rewriter) accept(c byte) bool {
	if r.peek() != c {
		return false
	}
	r.pos++
	return true
}

func (r *rewriter) value() *fault {
	switch c := r.peek(); {
	case c == '{':
		return r.object()
	case c == '[':
		return r.array()
	case c == '"':
		if _, ok := r.copyPlainString(); ok {
			return nil
		}
		s, f := r.unquote()
		if f != nil {
			return f
		}
		return r.writeString(s)
	case c == '-' || '0' <= c && c <= '9':
		start := r.pos
		for r.pos < len(r.text) && isInNumber(r.text[r.pos]) {
			r.pos++
		}
		return r.writeLiteral(r.text[start:r.pos])
	}
	for _, word := range [...]string{"null", "true", "false"} {
		if strings.HasPrefix(r.text[r.pos:], word) {
			r.pos += len(word)
			r.out = append(r.out, word...)
			return nil
		}
	}
	return r.malformed()
}

func isInNumber(c byte) bool {
	return '0' <= c && c <= '9' || c == '.' || c == '-' || c == '+' || c == 'e' || c == 'E'
}

func (r *rewriter) array() *fault {
	r.pos++
	if f := r.open('['); f != nil {
		return f
	}
	for i := 0; !r.accept(']'); i++ {
		if i > 0 && !r.accept(',') {
			return r.malformed()
		}
		if f := r.value(); f != nil {
			return f.atIndex(i)
		}
		r.endItem()
	}
	r.close(']')
	return nil
}

func (r *rewriter) object() *fault {
	r.pos++
	if f := r.open('{'); f != nil {
		return f
	}
	first := len(r.out)
	members := make([]member[span], 0, 8)
	for !r.accept('}') {
		if len(members) > 0 && !r.accept(',') {
			return r.malformed()
		}
		start := len(r.out)
		name, f := r.name()
		if f != nil {
			return f
		}
		if !r.accept(':') {
			return r.malformed()
		}
		if f := r.value(); f != nil {
			return f.atKey(name)
		}
		r.endItem()
		members = append(members, member[span]{name, span{start - first, len(r.out) - first}})
	}
	if f := sortMembers(members); f != nil {
		return f
	}
	if len(members) > 1 {
		items := r.takeBack(first)
		for _, m := range members {
			r.out = append(r.out, m.value.of(items)...)
		}
	}
	r.close('}')
	return nil
}

// name reads the name of a member, and writes it with its colon.
func (r *rewriter) name() (string, *fault) {
	if name, ok := r.copyPlainString(); ok {
		r.out = append(r.out, ':')
		return name, nil
	}
	name, f := r.unquote()
	if f != nil {
		return "", f
	}
	if f := r.writeName(name); f != nil {
		return "", f.atKey(name)
	}
	return name, nil
}

// copyPlainString copies the next value if it is an ASCII string with no
// escapes, which is already canonical, and returns its contents.
func (r *rewriter) copyPlainString() (string, bool) {
	if r.peek() != '"' {
		return "", false
	}
	rest, end := r.text[r.pos:], 1
	for end < len(rest) && plain[rest[end]] {
		end++
	}
	if end == len(rest) || rest[end] != '"' {
		return "", false
	}
	r.out = append(r.out, rest[:end+1]...)
	r.pos += end + 1
	return rest[1:end], true
}

// unquote reads a string. It leaves the check for UTF-8 to writeString.
func (r *rewriter) unquote() (string, *fault) {
	if !r.accept('"') {
		return "", r.malformed()
	}
	var decoded []byte // all before start; nil until the first escape
	for start := r.pos; r.pos < len(r.text) && r.text[r.pos] >= ' '; {
		switch r.text[r.pos] {
		case '"':
			tail := r.text[start:r.pos]
			r.pos++
			if decoded == nil {
				return tail, nil
			}
			return string(decoded) + tail, nil
		case '\\':
			decoded = append(decoded, r.text[start:r.pos]...)
			c, f := r.unescape()
			if f != nil {
				return "", f
			}
			decoded = utf8.AppendRune(decoded, c)
			start = r.pos
		default:
			r.pos++
		}
	}
	return "", r.malformed()
}

// unescape reads one escape, or the two of a surrogate pair.
func (r *rewriter) unescape() (rune, *fault) {
	if r.pos+1 < len(r.text) {
		if i := strings.IndexByte(`"\/bfnrt`, r.text[r.pos+1]); i >= 0 {
			r.pos += 2
			return rune("\"\\/\b\f\n\r\t"[i]), nil
		}
	}
	unit, ok := r.codeUnit()
	if !ok {
		return 0, r.malformed()
	}
	if !utf16.IsSurrogate(unit) {
		return unit, nil
	}
	low, _ := r.codeUnit()
	if c := utf16.DecodeRune(unit, low); c != utf8.RuneError {
		return c, nil
	}
	return 0, refuse(`MarshalJSON returned the lone surrogate \u%04x`, unit)
}

// codeUnit reads an escape of the form \uXXXX.
func (r *rewriter) codeUnit() (rune, bool) {
	hex, ok := strings.CutPrefix(r.text[r.pos:], `\u`)
	if !ok || len(hex) < 4 {
		return 0, false
	}
	unit, err := strconv.ParseUint(hex[:4], 16, 16)
	if err != nil {
		return 0, false
	}
	r.pos += len(`\uXXXX`)
	return rune(unit), true
}
