package deterministic

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"sync"
	"text/template"
	"time"
)

// In each case, a library finds code or data that the function does not name.

type busy struct{}

func (busy) Error() string  { return "busy" }
func (busy) RetryAt() int64 { return time.Now().UnixNano() }

//detvet:deterministic
func LeakyErrorsAs() int64 {
	var later interface{ RetryAt() int64 }
	errors.As(busy{}, &later)
	return later.RetryAt() // want `LeakyErrorsAs must be`
}

func find[T any](all map[string]any, name string) T { return all[name].(T) }

//detvet:deterministic
func LeakyGenericAssertion() int64 {
	return find[interface{ RetryAt() int64 }](map[string]any{"job": busy{}}, "job").RetryAt() // want `LeakyGenericAssertion must be`
}

type event struct{ At int64 }

func (e *event) UnmarshalJSON([]byte) error {
	e.At = time.Now().UnixNano() // want `LeakyGenericDecoder must be`
	return nil
}

func decode[T any](text string) (v T) {
	_ = json.Unmarshal([]byte(text), &v)
	return v
}

//detvet:deterministic
func LeakyGenericDecoder() int64 { return decode[event]("{}").At }

//detvet:deterministic
func CleanGenericDecoder() []int { return decode[[]int]("[1]") }

type ticker struct{}

func (ticker) Read([]byte) (int, error) { return 0, io.EOF }

func (ticker) WriteTo(w io.Writer) (int64, error) {
	n, err := fmt.Fprint(w, time.Now().UnixNano()) // want `LeakyOptionalMethod must be`
	return int64(n), err
}

//detvet:deterministic
func LeakyOptionalMethod() string {
	var b bytes.Buffer
	_, _ = io.Copy(&b, ticker{})
	return b.String()
}

type (
	page struct{}
	site struct{}
)

func (page) Site() site  { return site{} }
func (site) Year() int64 { return time.Now().UnixNano() } // want `LeakyTemplate must be`

//detvet:deterministic
func LeakyTemplate() string {
	var b strings.Builder
	_ = template.Must(template.New("").Parse("{{.Page.Site.Year}}")).Execute(&b, map[string]any{"Page": page{}})
	return b.String()
}

//detvet:deterministic
func CleanTemplate() string {
	var b strings.Builder
	_ = template.Must(template.New("").Parse("{{.Count}}")).Execute(&b, map[string]any{"Count": 1})
	return b.String()
}

//detvet:deterministic
func LeakyLogInBuffer() string {
	var b bytes.Buffer
	log.New(&b, "", log.Lmicroseconds).Print("x") // want `LeakyLogInBuffer must be`
	return b.String()
}

//detvet:deterministic
func LeakyParsedOffset() string {
	t, _ := time.Parse(time.RFC3339, "2024-01-15T12:00:00+14:00") // want `LeakyParsedOffset must be`
	return t.Location().String()
}

//detvet:deterministic
func CleanParsedInstant() int64 {
	t, _ := time.Parse(time.RFC3339, "2024-01-15T12:00:00+14:00")
	return t.Unix()
}

var formats = map[string]string{"id": "node-%p"}

//detvet:deterministic
func RefusedUnknownFormat() string { return fmt.Sprintf(formats["id"], &event{}) } // want `RefusedUnknownFormat must be`

var (
	zone    string
	setZone sync.Once
)

func keepZone(name string) { zone = name }

func loadZone() { keepZone(os.Getenv("TZ")) } // want `LeakySetterAtInit must be`

func init() { setZone.Do(loadZone) }

//detvet:deterministic
func LeakySetterAtInit() string { return zone }

type wrapped[T interface{ Year() int64 }] struct{ inner T }

func (w wrapped[T]) Year() int64 { return w.inner.Year() }

type calendar struct{}

func (calendar) Year() int64 { return time.Now().UnixNano() } // want `LeakyDeepTypeArgument must be`

//detvet:deterministic
func LeakyDeepTypeArgument() int64 {
	return wrapped[wrapped[wrapped[wrapped[wrapped[calendar]]]]]{}.Year()
}
