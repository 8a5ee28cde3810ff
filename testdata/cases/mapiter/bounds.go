package mapiter

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/cases/in"
)

func LeakyEightLoopsDeep() in.Result {
	var list []string
	one := map[int]bool{1: true}
	for range one {
		for range one {
			for range one {
				for range one {
					for range one {
						for range one {
							for range one {
								for name := range in.Counts() { // want `map order of .* reaches the hash in sha256\.Sum256`
									list = append(list, name)
								}
							}
						}
					}
				}
			}
		}
	}
	return in.Hash(list...)
}

func CleanEightLoopsDeep() in.Result {
	total := 0
	one := map[int]bool{1: true}
	for range one {
		for range one {
			for range one {
				for range one {
					for range one {
						for range one {
							for range one {
								for _, n := range in.Counts() {
									total += n
								}
							}
						}
					}
				}
			}
		}
	}
	return in.Hash(fmt.Sprint(total))
}

type nested struct {
	a struct {
		b struct {
			c struct {
				d struct {
					e struct {
						f struct {
							g struct {
								h struct {
									i struct {
										j struct {
											k struct {
												l, other []string
											}
										}
									}
								}
							}
						}
					}
				}
			}
		}
	}
}

func (n *nested) set(list []string)    { n.a.b.c.d.e.f.g.h.i.j.k.l = list }
func (n *nested) hash() in.Result      { return in.Hash(n.a.b.c.d.e.f.g.h.i.j.k.l...) }
func (n *nested) hashOther() in.Result { return in.Hash(n.a.b.c.d.e.f.g.h.i.j.k.other...) }

func LeakyTwelveFieldsDeep() in.Result {
	n := new(nested)
	n.set(slices.Collect(maps.Keys(in.Counts()))) // want `map order of .* reaches the hash in sha256\.Sum256`
	return n.hash()
}

func CleanTwelveFieldsDeep() in.Result {
	n := new(nested)
	n.set(slices.Collect(maps.Keys(in.Counts())))
	return n.hashOther()
}

type fortyLists struct {
	a00, a01, a02, a03, a04, a05, a06, a07, a08, a09, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19 []string
	b00, b01, b02, b03, b04, b05, b06, b07, b08, b09, b10, b11, b12, b13, b14, b15, b16, b17, b18, b19 []string
}

func (w *fortyLists) copyFrom(o *fortyLists) {
	w.a00, w.b00 = o.a00, o.b00
	w.a01, w.b01 = o.a01, o.b01
	w.a02, w.b02 = o.a02, o.b02
	w.a03, w.b03 = o.a03, o.b03
	w.a04, w.b04 = o.a04, o.b04
	w.a05, w.b05 = o.a05, o.b05
	w.a06, w.b06 = o.a06, o.b06
	w.a07, w.b07 = o.a07, o.b07
	w.a08, w.b08 = o.a08, o.b08
	w.a09, w.b09 = o.a09, o.b09
	w.a10, w.b10 = o.a10, o.b10
	w.a11, w.b11 = o.a11, o.b11
	w.a12, w.b12 = o.a12, o.b12
	w.a13, w.b13 = o.a13, o.b13
	w.a14, w.b14 = o.a14, o.b14
	w.a15, w.b15 = o.a15, o.b15
	w.a16, w.b16 = o.a16, o.b16
	w.a17, w.b17 = o.a17, o.b17
	w.a18, w.b18 = o.a18, o.b18
	w.a19, w.b19 = o.a19, o.b19
}

func LeakyAmongFortyStores() in.Result {
	var w fortyLists
	w.copyFrom(&fortyLists{b19: slices.Collect(maps.Keys(in.Counts()))}) // want `map order of .* reaches the hash in sha256\.Sum256`
	return in.Hash(w.b19...)
}

func CleanAmongFortyStores() in.Result {
	w := fortyLists{b19: slices.Collect(maps.Keys(in.Counts()))}
	w.copyFrom(&fortyLists{b18: slices.Collect(maps.Keys(in.Counts()))})
	return in.Hash(w.b19...)
}

type draft struct {
	title, body string
	lines       []string
}

func (p *draft) add(line string) {
	p.title, p.body = strings.ToUpper(p.title+line), p.body+line
	p.lines = append(p.lines, p.title, p.body)
}

func hashAfterManyCalls(p *draft, list []string) in.Result {
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	p.add("x")
	return in.Hash(list...)
}

func LeakyAfterTwentyCalls() in.Result {
	return hashAfterManyCalls(new(draft), slices.Collect(maps.Keys(in.Counts()))) // want `map order of .* reaches the hash in sha256\.Sum256`
}

type (
	rack  struct{ box *crate }
	crate struct{ items []string }
)

func racks() map[string]*rack {
	return map[string]*rack{"top": {box: &crate{items: slices.Collect(maps.Keys(in.Counts()))}}}
}

func LeakyBehindAMapAndTwoPointers() in.Result {
	return in.Hash(racks()["top"].box.items...) // want `map order of .* reaches the hash in sha256\.Sum256`
}
