package replay

import (
	"bufio"
	"bytes"
	"hash/maphash"
	"io"
)

// A lineReader reads lines of any length, and keeps only the start of each.
type lineReader struct {
	r       *bufio.Reader
	start   []byte
	length  int
	sum     uint64
	sawZero bool
	err     error
}

const shownWidth = 120

func newLineReader(r io.Reader) *lineReader { return &lineReader{r: bufio.NewReaderSize(r, 64<<10)} }

func (l *lineReader) next() bool {
	l.start, l.length, l.sum = l.start[:0], 0, 0
	for {
		chunk, err := l.r.ReadSlice('\n')
		if err == nil {
			chunk = chunk[:len(chunk)-1]
		}
		l.start = append(l.start, chunk[:min(len(chunk), shownWidth-len(l.start))]...)
		l.length += len(chunk)
		l.sum = l.sum*31 + maphash.Bytes(seed, chunk) + 1
		l.sawZero = l.sawZero || bytes.IndexByte(chunk, 0) >= 0
		switch err {
		case nil:
			return true
		case io.EOF:
			return l.length > 0
		case bufio.ErrBufferFull:
		default:
			l.err = err
			return false
		}
	}
}

// label returns a hash of what the line has before a ':' or '=', or of all of it.
func (l *lineReader) label() uint64 {
	if i := bytes.IndexAny(l.start, ":="); i > 0 {
		return maphash.Bytes(seed, l.start[:i])
	}
	return l.sum
}

func (l *lineReader) text() string {
	if l.length > len(l.start) {
		return string(l.start) + "…"
	}
	return string(l.start)
}
