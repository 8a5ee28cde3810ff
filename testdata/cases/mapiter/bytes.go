package mapiter

import (
	"fmt"
	"slices"
	"sort"

	"example.com/cases/in"
)

type level uint8

func levels() map[level]bool { return map[level]bool{1: true, 3: true, 9: true, 12: true, 20: true} }

func CleanBitSet() in.Result {
	bits, counts := make([]byte, 3), make([]byte, 3)
	for n := range levels() {
		bits[2-n/8] |= 1 << (n % 8)
		counts[n/8]++
	}
	return in.Hash(string(bits), string(counts))
}

func LeakyMixedBytes() in.Result {
	sums := make([]byte, 2)
	for n := range levels() { // want `map order of levels\(\) reaches the hash in sha256\.Sum256`
		sums[0] = sums[0]*31 + byte(n)
	}
	return in.Hash(string(sums))
}

func CleanSortedBytes() in.Result {
	var named []level
	var plain []byte
	for n := range levels() {
		named, plain = append(named, n), append(plain, byte(n))
	}
	slices.Sort(named)
	slices.Sort(plain)
	return in.Hash(fmt.Sprint(named), string(plain))
}

func LeakyUnsortedBytes() in.Result {
	var named []level
	for n := range levels() { // want `map order of levels\(\) reaches the hash in sha256\.Sum256`
		named = append(named, n)
	}
	return in.Hash(fmt.Sprint(named))
}

func LeakyCopiedAtACursor() []byte {
	buf, n := make([]byte, 64), 0
	for name := range in.Counts() { // want `map order of in.Counts\(\) reaches the text`
		copy(buf[n:], name)
		n += len(name)
	}
	return buf
}

func CleanCopiedAtOwnOffset() []byte {
	buf := make([]byte, 64)
	for n := range levels() {
		copy(buf[2*n:], []byte{byte(n), 1})
	}
	return buf
}

func appendPoint(buf []byte, a, b, c, d, e, f, g, h, i, j, k string, tags map[string]int) []byte {
	buf = append(buf, a+b+c+d+e+f+g+h+i+j+k...)
	for tag := range tags { // want `reaches the text`
		buf = append(buf, tag...)
	}
	return buf
}

func LeakyAppendedByAHelperOfManyInputs() (buf []byte) {
	for name := range in.Counts() { // want `map order of in.Counts\(\) reaches the text`
		buf = appendPoint(buf, name, "", "", "", "", "", "", "", "", "", "", in.Counts())
	}
	return buf
}

type lazyBytes struct {
	list   []byte
	sorted bool
}

func (b *lazyBytes) settle() {
	if b.sorted {
		return
	}
	slices.Sort(b.list)
	b.sorted = true
}

func CleanLazilySortedBytes() in.Result {
	var b lazyBytes
	for n := range levels() {
		b.list = append(b.list, byte(n))
	}
	b.settle()
	return in.Hash(string(b.list))
}

func CleanBytesSortedIfNeeded() in.Result {
	var list []byte
	for n := range levels() {
		list = append(list, byte(n))
	}
	if len(list) > 1 {
		slices.Sort(list)
	}
	return in.Hash(string(list))
}

func LeakyBytesAddedAfterTheSort() in.Result {
	list := []byte("ba")
	if len(list) > 1 {
		slices.Sort(list)
		for n := range levels() { // want `map order of levels\(\) reaches the hash in sha256\.Sum256`
			list = append(list, byte(n))
		}
	}
	return in.Hash(string(list))
}

func levelBytes() (list []byte) {
	for n := range levels() { // want `map order of levels\(\) reaches the hash in sha256\.Sum256`
		list = append(list, byte(n))
	}
	return list
}

func ascending(list []byte) { sort.Slice(list, func(i, j int) bool { return list[i] < list[j] }) }

func tidy(list []byte) { ascending(list) }

type byByte []byte

func (b byByte) Len() int           { return len(b) }
func (b byByte) Less(i, j int) bool { return b[i] < b[j] }
func (b byByte) Swap(i, j int)      { b[i], b[j] = b[j], b[i] }

func CleanBytesSortedByHelpers() in.Result {
	var a, b, c []byte
	for n := range levels() {
		a, b, c = append(a, byte(n)), append(b, byte(n)), append(c, byte(n))
	}
	ascending(a)
	tidy(b)
	sort.Sort(byByte(c))
	return in.Hash(string(a), string(b), string(c))
}

func sortsACopy(list []byte) { ascending(slices.Clone(list)) }

func LeakyBytesWhoseCopyIsSorted() in.Result {
	list := levelBytes()
	sortsACopy(list)
	return in.Hash(string(list))
}
