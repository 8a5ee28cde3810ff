package mapiter

import (
	"maps"
	"reflect"
	"slices"

	"example.com/cases/in"
	"example.com/cases/lib"
)

func sealUnlessDraft(names []string, draft bool) in.Result {
	if draft {
		return in.Result{}
	}
	return in.Hash(names...)
}

func sealFinal(draft bool, names []string) in.Result { return lib.Seal(names, !draft) }

func CleanSinkTurnedOff() in.Result {
	sealUnlessDraft(slices.Collect(maps.Keys(in.Counts())), true)
	sealFinal(true, slices.Collect(maps.Keys(in.Counts())))
	return lib.Seal(slices.Collect(maps.Keys(in.Counts())), false)
}

func LeakySinkTurnedOn() in.Result {
	return lib.Seal(slices.Collect(maps.Keys(in.Counts())), true) // want `reaches the hash`
}

func LeakySinkLeftOn() in.Result {
	return sealFinal(false, slices.Collect(maps.Keys(in.Counts()))) // want `reaches the hash`
}

func LeakySinkByVariable() in.Result {
	return sealUnlessDraft(slices.Collect(maps.Keys(in.Counts())), len(in.Counts()) == 0) // want `reaches the hash`
}

func sealEitherWay(names []string, short bool) in.Result {
	if short {
		return in.Hash(names...)
	}
	return in.Hash(append(names, "long")...)
}

func LeakySinkOnBothPaths() in.Result {
	return sealEitherWay(slices.Collect(maps.Keys(in.Counts())), false) // want `reaches the hash`
}

func sealIfLong(names []string, force bool) (r in.Result) {
	force = force || len(names) > 3
	if force {
		r = in.Hash(names...)
	}
	return r
}

func LeakySettingOverruled() in.Result {
	return sealIfLong(slices.Collect(maps.Keys(in.Counts())), false) // want `reaches the hash`
}

func alike(a, b any) bool {
	if reflect.TypeOf(a).Kind() != reflect.Slice {
		return reflect.DeepEqual(a, b)
	}
	return reflect.ValueOf(a).Len() == reflect.ValueOf(b).Len()
}

func identical(a, b any) bool {
	if a != nil {
		return reflect.DeepEqual(a, b)
	}
	return b == nil
}

func CleanComparedByKind() bool { return alike(slices.Collect(maps.Keys(in.Counts())), in.Names()) }

func ComparedWhole(want []string) bool {
	return identical(slices.Collect(maps.Keys(in.Counts())), want) // want `reaches the comparison`
}
