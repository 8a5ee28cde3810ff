package mapiter

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"example.com/cases/in"
	"example.com/cases/lib"
)

type database struct{ scopes map[string]int }

func PrintsTheOnlyScope(db *database, scopes map[string]int) {
	var only, some string
	for name := range db.scopes {
		only = name
	}
	for name := range scopes { // want `decides which entry`
		some = name
	}
	fmt.Println(only, some)
}

func (db *database) PrintAScope() {
	some := ""
	for name := range db.scopes { // want `decides which entry`
		some = name
	}
	fmt.Println(some)
}

func FirstScope(db *database) string {
	for name := range db.scopes { // want `decides which entry`
		return name
	}
	return ""
}

func OnlyProcess(asked string, units map[string]int) (string, error) {
	if len(units) != 1 && asked == "" {
		return "", errors.New("name a process")
	}
	for name := range units {
		return cmp.Or(asked, name), nil
	}
	return asked, nil
}

func AnyProcess(asked string, units map[string]int) (string, error) {
	if len(units) == 0 && asked == "" {
		return "", errors.New("name a process")
	}
	for name := range units { // want `decides which entry`
		return cmp.Or(asked, name), nil
	}
	return asked, nil
}

type reply struct {
	Kind, Name string
	Capacity   int
}

func KindOfReplies(replies map[int]reply) string {
	for _, r := range replies {
		return r.Kind
	}
	return ""
}

func NameOfAReply(replies map[int]reply) string {
	for _, r := range replies { // want `decides which entry`
		return r.Name
	}
	return ""
}

type batches struct{ byID map[int]reply }

func (b *batches) PrintFull(last int) {
	capacity, name := 0, ""
	for id, r := range b.byID {
		if id < last {
			capacity = r.Capacity
		}
	}
	for id, r := range b.byID { // want `decides which entry`
		if id < last {
			name = r.Name
		}
	}
	fmt.Println(capacity, name)
}

func setOf(names ...string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		set[name] = true
	}
	return set
}

var (
	providers  = setOf("aws", "gcp")
	registered = make(map[string]bool, 8)
)

func CleanPrefixInAMadeTable() string {
	for name := range providers {
		if strings.HasPrefix(in.Slow("gcp.get"), name) {
			return name
		}
	}
	return ""
}

func CleanPrefixInAnImportedTable() string {
	for scheme := range lib.Schemes {
		if strings.HasPrefix(in.Slow("https://"), scheme) {
			return scheme
		}
	}
	return ""
}

func LeakyPrefixInARegistry() string {
	registered["/"], registered["/a"], registered["/a/b"] = true, true, true
	for path := range registered { // want `decides which of several matches`
		if strings.HasPrefix("/a/b/c", path) {
			return path
		}
	}
	return ""
}

func CleanWorkInChunks() in.Result {
	chunks, next := make([][]string, 3), 0
	for name := range in.Counts() {
		chunks[next] = append(chunks[next], name)
		next = (next + 1) % len(chunks)
	}
	sums := map[string]in.Result{}
	for _, chunk := range chunks {
		for _, name := range chunk {
			sums[name] = in.Hash(name)
		}
	}
	return in.Hash(fmt.Sprint(sums))
}

func withAnyMaster(masters map[string]int, ask func(addr string) error) (err error) {
	for addr := range masters {
		if err = ask(addr); err == nil {
			break
		}
	}
	return err
}

func AsksAnyMaster(masters map[string]int, fetch func(addr string) string) {
	var settings, asked string
	withAnyMaster(masters, func(addr string) error { settings = fetch(addr); return nil })
	fmt.Println(settings)
	withAnyMaster(masters, func(addr string) error { asked += addr; return nil }) // want `reaches the output`
	fmt.Println(asked)
}
