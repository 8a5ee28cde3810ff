// Package detkey turns a value into the bytes of a cache or idempotency key.
//
// The bytes are canonical JSON (RFC 8785). They follow the tags and marshalers
// of [encoding/json], so a struct is the list of what counts:
//
//	type Search struct {
//		Query   string    `json:"query"`
//		Tags    []string  `json:"tags" detkey:"set"`
//		Since   time.Time `json:"since,omitzero"`
//		TraceID string    `json:"-"`
//	}
//
// Two rules are added. A slice tagged `detkey:"set"` is sorted by the bytes of
// its elements and loses its duplicates; a nil set is the empty set. A
// [time.Time] is written in UTC, in RFC 3339, with its nanoseconds.
//
// A value with no one spelling is refused, and the error names the field:
//
//   - NaN and the infinities
//   - an integer that a double cannot hold, and a number that would be written with another value
//   - invalid UTF-8, or half of a surrogate pair
//   - two keys or two struct fields with one name
//   - a cycle, or more than 10,000 levels of nesting
//   - an unknown detkey tag, or "set" on anything but a slice that is written as an array
//   - a struct that embeds a time and would lose the time or its other fields
//
// The bytes are a stored format: a value that has a key keeps that key in every
// later version. The text of an error is not part of that promise.
//
// The package imports the standard library only.
package detkey
