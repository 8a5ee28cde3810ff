package program

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
)

// Summaries is a list of encoded summaries, each with the name of its function.
type Summaries []byte

func (s Summaries) With(name string, summary []byte) Summaries {
	for _, part := range [][]byte{[]byte(name), summary} {
		s = append(binary.AppendUvarint(s, uint64(len(part))), part...)
	}
	return s
}

// All yields the name and the encoded summary of each function.
func (s Summaries) All(yield func(name, summary []byte) bool) {
	next := func() (part []byte) {
		n, size := binary.Uvarint(s)
		part, s = s[size:][:n], s[size:][n:]
		return part
	}
	for len(s) > 0 {
		if !yield(next(), next()) {
			return
		}
	}
}

// Find returns the encoded summary of a function, or nil.
func (s Summaries) Find(name string) []byte {
	for key, summary := range s.All {
		if string(key) == name {
			return summary
		}
	}
	return nil
}

// A SummariesFact carries summaries to the packages that import this one. There
// is one for the functions of a package, and one for the methods of each type.
// A fact for each function would cost the driver several times as much.
//
// Facts about a type travel on with it, so the driver copies thousands of them for each
// package that imports Kubernetes, and few are ever read. They are therefore compressed.
// The zero value has no summaries.
type SummariesFact struct {
	compressed []byte
	summaries  func() Summaries
}

var (
	compressors = sync.Pool{New: func() any {
		w, _ := flate.NewWriter(nil, flate.BestSpeed) // it fails only for an unknown level
		return w
	}}
	decompressors = sync.Pool{New: func() any { return flate.NewReader(nil) }}
)

// NewSummariesFact returns the fact that carries some summaries.
func NewSummariesFact(s Summaries) *SummariesFact {
	return &SummariesFact{summaries: func() Summaries { return s }}
}

// Summaries returns what the fact carries.
func (f *SummariesFact) Summaries() Summaries {
	if f.summaries == nil {
		return nil
	}
	return f.summaries()
}

func (*SummariesFact) AFact() {}

func (f *SummariesFact) String() string {
	return fmt.Sprintf("summaries of %d bytes", len(f.Summaries()))
}

func (f *SummariesFact) GobEncode() ([]byte, error) {
	if f.compressed != nil {
		return f.compressed, nil
	}
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	var out bytes.Buffer
	w.Reset(&out)
	_, err := w.Write(f.Summaries())
	err = errors.Join(err, w.Close())
	return out.Bytes(), err
}

func (f *SummariesFact) GobDecode(data []byte) error {
	f.compressed = slices.Clone(data)
	f.summaries = sync.OnceValue(f.decompress)
	return nil
}

func (f *SummariesFact) decompress() Summaries {
	r := decompressors.Get().(io.Reader)
	defer decompressors.Put(r)
	err := r.(flate.Resetter).Reset(bytes.NewReader(f.compressed), nil)
	data, readErr := io.ReadAll(r)
	if err := errors.Join(err, readErr); err != nil {
		panic(fmt.Sprint("the cached summaries of a dependency are damaged: ", err))
	}
	return data
}
