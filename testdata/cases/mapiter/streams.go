package mapiter

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"maps"
	"net/url"
	"os"
	"slices"
	"strings"

	"example.com/cases/in"
)

type labelled struct {
	io.Reader
	seen []string
}

func digest(r io.Reader) in.Result {
	h := sha256.New()
	io.Copy(h, r)
	return in.Result{Text: fmt.Sprintf("%x", h.Sum(nil))}
}

func CleanReaderWithLabel() in.Result {
	return digest(&labelled{strings.NewReader("text"), slices.Collect(maps.Keys(in.Counts()))})
}

func LeakyWrappedReader() in.Result {
	keys := slices.Collect(maps.Keys(in.Counts())) // want `reaches the hash in io.Copy`
	return digest(&labelled{Reader: bufio.NewReader(io.LimitReader(strings.NewReader(strings.Join(keys, "")), 99))})
}

func CleanQueryParsedAgain() in.Result {
	query := ""
	for k := range in.Counts() {
		query += k + "=1&"
	}
	values, _ := url.ParseQuery(query)
	return in.Hash(values.Encode())
}

// A packer keeps a checksum of what it is given, as a compressing writer does.
type packer struct{ digest hash.Hash32 }

func (p *packer) Write(data []byte) (int, error) { return p.digest.Write(data) }

func (p *packer) Close() error { return nil }

func (p *packer) Pack(data []byte) []byte {
	p.digest.Reset()
	p.digest.Write(data)
	return data
}

func PacksEachEntryApart(p *packer, m map[string][]byte) {
	for name, data := range m {
		m[name] = p.Pack(data)
	}
}

func PacksInMapOrder(m map[string]int) {
	p := &packer{crc32.NewIEEE()}
	for name := range m { // want `reaches the output of packer.Write`
		fmt.Fprintln(p, name)
	}
}

func WritesToTheFileOfEachEntry(names []string) {
	files := map[string]io.Writer{}
	for _, name := range names {
		files[name] = os.Stdout
		if name != "-" {
			files[name], _ = os.Create(name)
		}
	}
	for name, file := range files {
		fmt.Fprintln(file, name)
	}
}
