package testing

import "internal/runtime/maps"

func detvetMallocs() uint64 { return maps.DetvetMallocs() }
