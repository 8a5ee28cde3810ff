package tiesort

import (
	"maps"
	"slices"

	"example.com/cases/in"
	"example.com/cases/lib/sortutil"
)

func CleanSortedByAPackageOfSorts() in.Result {
	a, b := slices.Collect(maps.Keys(in.Counts())), slices.Collect(maps.Keys(in.Counts()))
	sortutil.Strings(a)
	sortutil.Keys(b)
	return in.Hash(append(a, b...)...)
}

func LeakyTiedByAPackageOfSorts() in.Result {
	names := slices.Collect(maps.Keys(in.Counts())) // want `leaves ties`
	sortutil.ByLength(names)
	return in.Hash(names...)
}
