package keydrift

import (
	"fmt"
	"math/big"

	"example.com/cases/in"
)

func LeakyPointerAsANumber() in.Result {
	return in.Hash(fmt.Sprintf("replicas=%d", in.NewInt())) // want `printed as an address`
}

func CleanNumberBehindAPointer() in.Result {
	return in.Hash(fmt.Sprintf("replicas=%d total=%d", *in.NewInt(), big.NewInt(1)))
}

func LeakyNumberCallsNoStringMethod() in.Result {
	return in.Hash(fmt.Sprintf("%d", named{in.NewInt()})) // want `printed as an address`
}

func CleanHexCallsTheStringMethod() in.Result {
	return in.Hash(fmt.Sprintf("%x %x", named{in.NewInt()}, &[2]byte{1, 2}))
}

func LeakyHexOfANestedPointer() in.Result {
	return in.Hash(fmt.Sprintf("%x", spec{"a", in.NewInt()})) // want `Replicas is printed as an address`
}
