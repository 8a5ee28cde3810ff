package directives

import (
	"io"
	"os"
)

//detvet:sink name
var _ = os.Remove

//detvet:sink path // want `names "path", which is no parameter of Chdir; write dir`
var _ = os.Chdir

//detvet:unordered // want `does nothing for any result of Close`
var _ = io.Closer.Close

//detvet:sink // want `does nothing for os.Args, which is no function or method`
var _ = os.Args

//detvet:sink // want `does nothing here; .* or on var _ = pkg.Func`
var remove = os.Remove
