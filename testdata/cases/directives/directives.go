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
