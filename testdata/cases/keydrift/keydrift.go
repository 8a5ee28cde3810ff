package keydrift

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"os"
	"slices"
	"strconv"
	"time"

	"example.com/cases/in"
	"example.com/cases/lib"
)

const noon = 1700000000

func LeakyFormatted() in.Result {
	return in.Hash(time.Unix(noon, 0).Format(time.RFC3339)) // want `the machine's time zone, from time.Unix, reaches the hash`
}

func CleanUTC() in.Result {
	return in.Hash(time.Unix(noon, 0).UTC().Format(time.RFC3339))
}

func LeakyHour() in.Result {
	return in.Hash(strconv.Itoa(time.UnixMilli(noon * 1000).Add(time.Hour).Hour())) // want `the machine's time zone, from time\.UnixMilli, reaches the hash in sha256\.Sum256`
}

func CleanInstant() in.Result {
	return in.Hash(fmt.Sprint(time.Unix(noon, 0).Add(time.Hour).UnixNano()))
}

func LeakyPrinted() in.Result {
	return in.Hash(fmt.Sprint(time.Unix(noon, 0))) // want `the machine's time zone, from time\.Unix, reaches the hash in sha256\.Sum256`
}

func CleanFixedZone() in.Result {
	return in.Hash(time.Unix(noon, 0).In(time.FixedZone("x", 3600)).String())
}

func LeakyLocal() in.Result {
	return in.Hash(time.Unix(noon, 0).UTC().Local().Weekday().String()) // want `the machine's time zone, from time\.Time\.Local, reaches the hash in sha256\.Sum256`
}

func LeakyInLocal() in.Result {
	return in.Hash(time.Unix(noon, 0).UTC().In(time.Local).Format(time.Kitchen)) // want `the machine's time zone, from time\.Time\.In, reaches the hash in sha256\.Sum256`
}

func CleanDuration() in.Result {
	return in.Hash(time.Unix(noon, 0).Sub(time.Unix(0, 0)).String())
}

func LeakyLocalDate() in.Result {
	return in.Hash(fmt.Sprint(time.Date(2020, 1, 2, 0, 0, 0, 0, time.Local).Unix())) // want `the machine's time zone, from time\.Date, reaches the hash in sha256\.Sum256`
}

func CleanUTCDate() in.Result {
	return in.Hash(fmt.Sprint(time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC).Unix()))
}

func CleanLocalDateReadBack() in.Result {
	return in.Hash(time.Date(2020, 1, 2, 0, 0, 0, 0, time.Local).Format(time.DateOnly))
}

type event struct{ At time.Time }

func LeakyEncoded() in.Result {
	data, _ := json.Marshal(event{time.Unix(noon, 0)}) // want `the machine's time zone, from time\.Unix, reaches the hash in sha256\.Sum256`
	return in.Hash(string(data))
}

func CleanEncodedUTC() in.Result {
	e := event{time.Unix(noon, 0)}
	e.At = e.At.UTC()
	data, _ := json.Marshal(e)
	return in.Hash(string(data))
}

func day(t time.Time) string { return t.Format(time.DateOnly) }

func utcDay(t time.Time) string { return t.UTC().Format(time.DateOnly) }

func LeakyHelper() in.Result {
	return in.Hash(day(time.Unix(noon, 0))) // want `the machine's time zone, from time\.Unix, reaches the hash in sha256\.Sum256`
}

func CleanHelper() in.Result {
	return in.Hash(utcDay(time.Unix(noon, 0)))
}

func LeakyModTime() in.Result {
	info, _ := os.Stat("go.mod")
	return in.Hash(info.ModTime().String()) // want `the machine's time zone, from fs\.FileInfo\.ModTime, reaches the hash in sha256\.Sum256`
}

func CleanModTimeInstant() in.Result {
	info, _ := os.Stat("go.mod")
	return in.Hash(fmt.Sprint(info.ModTime().Unix()))
}

func Shown() string { return time.Unix(noon, 0).Format(time.Kitchen) }

func Nonce() in.Result { return in.Hash(time.Now().Local().String()) }

type spec struct {
	Name     string
	Replicas *int
}

type named struct{ n *int }

func (named) String() string { return "named" }

type pointerNamed struct{ n *int }

func (*pointerNamed) String() string { return "named" }

func LeakyVerbP() in.Result {
	return in.Hash(fmt.Sprintf("%p", in.NewInt())) // want `printed as an address`
}

func CleanVerbT() in.Result {
	return in.Hash(fmt.Sprintf("%T", in.NewInt()))
}

func LeakyNestedPointer() in.Result {
	return in.Hash(fmt.Sprintf("%+v", &spec{"a", in.NewInt()})) // want `Replicas is printed as an address`
}

func CleanTopLevelPointer() in.Result {
	return in.Hash(fmt.Sprintf("%+v", &lib.Entry{Word: "a"}))
}

func LeakySliceOfPointers() in.Result {
	return in.Hash(fmt.Sprint([]*int{in.NewInt()})) // want `\[\]\*int\{…\} is printed as an address, which reaches the hash in sha256\.Sum256`
}

func CleanStringMethod() in.Result {
	return in.Hash(fmt.Sprint([]named{{in.NewInt()}}))
}

func LeakyGoSyntax() in.Result {
	return in.Hash(fmt.Sprintf("%#v", named{in.NewInt()})) // want `named\{…\}\.n is printed as an address, which reaches the hash in sha256\.Sum256`
}

func LeakyMethodOfPointer() in.Result {
	return in.Hash(fmt.Sprint(pointerNamed{in.NewInt()})) // want `pointerNamed\{…\}\.n is printed as an address, which reaches the hash in sha256\.Sum256`
}

func CleanMethodOfPointer() in.Result {
	return in.Hash(fmt.Sprint(&pointerNamed{in.NewInt()}))
}

func LeakyUnexportedField() in.Result {
	return in.Hash(fmt.Sprint(struct{ hidden named }{named{in.NewInt()}})) // want `struct\{hidden named\}\{…\}\.hidden\.n is printed as an address, which reaches the hash in sha256\.Sum256`
}

func CleanExportedField() in.Result {
	return in.Hash(fmt.Sprint(struct{ Shown named }{named{in.NewInt()}}))
}

func LeakyPrintedElsewhere() in.Result {
	h := fnv.New64()
	lib.Dump(h, spec{"a", in.NewInt()}) // want `spec\{…\}\.Replicas is printed as an address, which reaches the hash in fmt\.Fprintf`
	return in.Result{Text: fmt.Sprint(h.Sum64())}
}

func CleanJSONOfPointer() in.Result {
	data, _ := json.Marshal(spec{"a", in.NewInt()})
	return in.Hash(string(data))
}

var seed = maphash.MakeSeed()

func LeakySeedEncoded() in.Result {
	var h maphash.Hash
	h.WriteString("a")
	data, _ := json.Marshal(h.Sum64()) // want `a new seed in each process`
	return in.Result{Text: string(data)}
}

func CleanSeedBehindTable() string {
	var shards [8][]string
	for _, name := range in.Names() {
		i := maphash.String(seed, name) % 8
		shards[i] = append(shards[i], name)
	}
	return fmt.Sprint(slices.Contains(shards[maphash.String(seed, "ant")%8], "ant"))
}

func localDay(t time.Time) string { return t.Local().Format(time.DateOnly) }

func NameOfToday() in.Result { return in.Hash(localDay(time.Now())) }

func localHour(t time.Time) string { return t.Local().Format(time.TimeOnly) } // want `the machine's time zone, from time\.Time\.Local, reaches the hash in sha256\.Sum256`

func LeakyLocalInHelper() in.Result { return in.Hash(localHour(time.Unix(noon, 0).UTC())) }

func setting(name string) any {
	if name == "started" {
		return time.Unix(noon, 0)
	}
	return name
}

func textOf(v any) string {
	if s, ok := v.(string); ok {
		return s
	}
	return ""
}

func timeOf(v any) time.Time {
	t, _ := v.(time.Time)
	return t
}

func CleanTextOutOfAnInterface() in.Result {
	return in.Hash(textOf(setting("host")))
}

func LeakyTimeOutOfAnInterface() in.Result {
	return in.Hash(timeOf(setting("started")).Format(time.RFC3339)) // want `time zone`
}

func LeakyMonthAddedInLocalTime() in.Result {
	end := time.Unix(1706745600, 0).AddDate(0, 1, 0) // want `time zone.* reaches the hash`
	return in.Hash(fmt.Sprint(end.Unix()))
}

func CleanMonthAddedInUTC() in.Result {
	end := time.Unix(1706745600, 0).UTC().AddDate(0, 1, 0)
	return in.Hash(fmt.Sprint(end.Unix()))
}
