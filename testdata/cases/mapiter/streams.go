package mapiter

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/url"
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
