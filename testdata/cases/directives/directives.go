package directives

/*detvet:ignore*/ // want `needs a reason`
var a int

//detvet:ingore typo // want `unknown directive "//detvet:ingore"`
var b int

//detvet:sink // want `does nothing here`
var c int

//detvet:ignore far from any code // want `covers no code`

//detvet:unordered // want `which has no result`
func d() {}

//detvet:sink // want `takes no arguments`
func e() {}

//detvet:sorts
//detvet:unordered // want `contradict`
func f() []int { return nil }

// detvet: a linter, and this is prose about it.
//
//	//detvet:ignore
//
//detvet:sink
func g(int) {}

//detvet:sink kye // want `names "kye", which is no parameter of wrongName`
func wrongName(key, value string) {}

//detvet:sink because it is cached // want `names "because"`
func prose(key string) {}

//detvet:sink sum // want `names "sum", which is no parameter`
//detvet:unordered key // want `names "key", which is no result`
func wrongSide(key string) (sum []string) { return nil }

//detvet:sink _ // want `names "_"`
func blank(_ string) {}

//detvet:sink // want `cannot be called`
func _(string) {}

//detvet:sink ok err events done key // want `for err, of type error` `for events,` `for done,`
func noData(ok bool, err error, events chan string, done func(), key string) {}

//detvet:sink // want `does nothing for any parameter of fail`
func fail(error) {}

//detvet:sorts // want `does nothing for any parameter or result of copied`
func copied(string, [4]byte) error { return nil }

//detvet:unordered // want `does nothing for any result of noOrder`
func noOrder() (map[string]int, int, any, [2]string, *[]string, struct{ n int }, func(), error) {
	panic(0)
}

type stateless struct{}

//detvet:sink // want `does nothing for any parameter of Flush`
func (stateless) Flush() {}

//detvet:sink // want `does nothing here`
type hooks struct {
	//detvet:sink // want `does nothing here`
	put func(string)
	//detvet:ignore on a field // want `covers no code`
	names []string
}

type store interface {
	//detvet:sink // want `does nothing here`
	error
	//detvet:sink key // want `no parameter of Put`
	Put(string)
	//detvet:ignore no body // want `covers no code`
	Len() int
}

//detvet:ignore on a constant // want `covers no code`
const limit = 1

//detvet:sink // want `does nothing here`
var literal = func(string) {}

//detvet:sink // want `does nothing here`

func detached(string) { //detvet:sink // want `does nothing here`
}

//detvet sink // want `without its colon`
func noColon(string) {}

// want +2 `in the middle of`

/*
Block stores a key.
detvet:sink
*/
func block(string) {}

//detvet:sink //detvet:unordered // want `which has no result`
func twoInOne(string) {}

// Nothing below is reported.

//detvet:sink key, more -- the value is not cached
//detvet:sorts list // in place
//detvet:unordered rest
func named(key, value string, list []byte, more ...int) (rest []string, err error) { return }

// detvet sorts nothing itself.
//
// DetVet: Sink - all of them
func spelled(ok bool, key string) {}

/*
detvet:sink key
The value is not cached.
*/
func blockStart(key, value string) {}

//detvet:sink h
func (h *hooks) save(force bool) {}

//detvet:sink
//detvet:unordered
func generic[T any](x T) T { return x }

//detvet:sink
//detvet:unordered
func iterator(func(func(string) bool)) (*hooks, error) { return nil, nil }

//detvet:unordered
func boxed[T any]() (box struct{ list T }) { return }

//detvet:ignore an initializer is code
var initialized = generic([]int{1})

//detvet:sink key//nolint:all
func noBlank(key string) {}
