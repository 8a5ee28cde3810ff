package detkey

import (
	"cmp"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// maxSafe is the bound up to which a double holds every integer.
const maxSafe = 1 << 53

func (e *encoder) writeInt(n int64) *fault {
	start := len(e.out)
	e.out = strconv.AppendInt(e.out, n, 10)
	if -maxSafe <= n && n <= maxSafe {
		return nil
	}
	return checkLarge(string(e.out[start:]), float64(n))
}

func (e *encoder) writeUint(n uint64) *fault {
	start := len(e.out)
	e.out = strconv.AppendUint(e.out, n, 10)
	if n <= maxSafe {
		return nil
	}
	return checkLarge(string(e.out[start:]), float64(n))
}

// checkLarge accepts an integer beyond maxSafe if the nearest double is that
// integer and is written with its digits. So 1e18 passes, but not 1<<60, which
// is 1152921504606846976 and is written 1152921504606847000.
func checkLarge(digits string, nearest float64) *fault {
	const advice = `make it a string, as with the json option ",string"`
	if strconv.FormatFloat(nearest, 'f', 0, 64) != digits {
		return refuse("a double cannot hold the integer %s; %s", digits, advice)
	}
	if written := appendFloat(nil, nearest, 64); string(written) != digits {
		return refuse("the integer %s would be written as %s; %s", digits, written, advice)
	}
	return nil
}

// writeFloat writes x, which came from a float of size bits.
func (e *encoder) writeFloat(x float64, size int) *fault {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return refuse("JSON has no form for %v", x)
	}
	e.out = appendFloat(e.out, x, size)
	return nil
}

// appendFloat appends the fewest digits that identify the finite x among the
// floats of its size, laid out as ECMAScript does.
func appendFloat(out []byte, x float64, size int) []byte {
	if x == 0 {
		return append(out, '0') // also for -0, which equals 0
	}
	low, high := 1e-6, 1e21
	if size == 32 {
		low, high = float64(float32(low)), float64(float32(high))
	}
	if abs := math.Abs(x); low <= abs && abs < high {
		return strconv.AppendFloat(out, x, 'f', -1, size)
	}
	out = strconv.AppendFloat(out, x, 'e', -1, size)
	if exponent := out[len(out)-3:]; exponent[0] == '-' && exponent[1] == '0' { // 1e-07 is written 1e-7
		out = append(out[:len(out)-2], exponent[2])
	}
	return out
}

// numberText returns the text of a json.Number, whose zero value stands for 0.
func numberText(v reflect.Value) string { return cmp.Or(v.String(), "0") }

// writeLiteral writes a number that is given as text. Its spelling may change,
// as from 4.50 to 4.5, but its decimal value may not.
func (e *encoder) writeLiteral(text string) *fault {
	if f := checkLiteral(text); f != nil {
		return f
	}
	if isPlainlyCanonical(text) {
		e.out = append(e.out, text...)
		return nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return refuse("a double cannot hold the number %s", abridged(text))
	}
	start := len(e.out)
	e.out = appendFloat(e.out, x, 64)
	if written := e.out[start:]; string(written) != text && magnitudeOf(string(written)) != magnitudeOf(text) {
		return refuse("the number %s would be written as %s", abridged(text), string(written))
	}
	return nil
}

// isPlainlyCanonical reports whether the JSON number text can be copied with no
// arithmetic. A double keeps any 15 digits, so only their layout matters.
func isPlainlyCanonical(text string) bool {
	if len(text) > 15 || text == "-0" || strings.HasPrefix(strings.TrimPrefix(text, "-"), "0.000000") {
		return false
	}
	for i := range len(text) {
		if c := text[i]; c == 'e' || c == 'E' || c == '.' && text[len(text)-1] == '0' {
			return false
		}
	}
	return true
}

// checkLiteral accepts the numbers of JSON's grammar.
func checkLiteral(text string) *fault {
	whole := strings.TrimPrefix(text, "-")
	rest, ok := cutDigits(whole)
	ok = ok && (whole[0] != '0' || len(rest) == len(whole)-1)
	if ok && strings.HasPrefix(rest, ".") {
		rest, ok = cutDigits(rest[1:])
	}
	if ok && rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		rest = rest[1:]
		if rest != "" && (rest[0] == '+' || rest[0] == '-') {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	if !ok || rest != "" {
		return refuse("%q is not a JSON number", abridged(text))
	}
	return nil
}

// cutDigits removes the digits at the start of s, and reports whether there were any.
func cutDigits(s string) (rest string, found bool) {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return s[n:], n > 0
}

// A magnitude is digits × 10^exponent, with no zero at either end of the
// digits, so that equal numbers have equal magnitudes.
type magnitude struct {
	digits   string
	exponent int64
}

// magnitudeOf returns the magnitude of a JSON number.
func magnitudeOf(text string) magnitude {
	text = strings.TrimPrefix(text, "-")
	var exponent int64
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		// An exponent out of range comes back as the nearest that fits in 48
		// bits, which is as far from that of any double.
		exponent, _ = strconv.ParseInt(text[i+1:], 10, 48)
		text = text[:i]
	}
	whole, fraction, _ := strings.Cut(text, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return magnitude{}
	}
	return magnitude{digits, exponent + int64(len(padded)-len(digits)-len(fraction))}
}

// abridged shortens a number for an error.
func abridged(text string) string {
	const limit = 40
	if len(text) > limit {
		return text[:limit] + "…"
	}
	return text
}
