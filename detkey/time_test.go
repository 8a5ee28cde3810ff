package detkey_test

import (
	"encoding"
	"encoding/json"
	"testing"
	"time"
)

type (
	Stamp        struct{ time.Time }
	StampPointer struct{ *time.Time }
	Wrapped      struct{ json.Marshaler }
	// Day declares its own marshaler, which reads the zone.
	Day struct{ time.Time }
	// Maybe declares one that reads another field.
	Maybe struct {
		time.Time
		Valid bool
	}
	// MaybeOf does so with a type parameter, and MaybeByPointer with a pointer receiver.
	MaybeOf[T any] struct {
		time.Time
		Value T
	}
	MaybeByPointer Maybe
	// Event has the marshaler of its time, which leaves out Name.
	Event struct {
		time.Time
		Name string
	}
)

func (d Day) MarshalJSON() ([]byte, error)             { return []byte(d.Format(`"2006-01-02"`)), nil }
func (m MaybeOf[T]) MarshalJSON() ([]byte, error)      { return json.Marshal(m.Value) }
func (m *MaybeByPointer) MarshalJSON() ([]byte, error) { return Maybe(*m).MarshalJSON() }

func (m Maybe) MarshalJSON() ([]byte, error) {
	if !m.Valid {
		return []byte("null"), nil
	}
	return m.Time.MarshalJSON()
}

func TestTimesAreInUTC(t *testing.T) {
	type Time struct{ time.Time }
	for _, v := range []any{
		noon, &noon, addressOf(&noon), addressOf(any(noon)), addressOf(json.Marshaler(noon)), addressOf(encoding.TextMarshaler(&noon)),
		Stamp{noon}, &Stamp{noon}, StampPointer{&noon}, struct{ *Stamp }{&Stamp{noon}}, struct{ Time }{Time{noon}},
		Wrapped{noon}, Wrapped{Wrapped{&Stamp{noon}}}, Maybe{noon, true}, &MaybeByPointer{noon, true},
		struct {
			time.Time
			Note string `json:"-"`
		}{Time: noon},
	} {
		expect(t, v, noonJSON)
	}
	for _, v := range []any{
		map[time.Time]int{noon: 1}, map[*time.Time]int{&noon: 1},
		map[Stamp]int{{noon}: 1}, map[encoding.TextMarshaler]int{noon: 1},
	} {
		expect(t, v, `{`+noonJSON+`:1}`)
	}
	expectRefusal(t, map[time.Time]int{noon: 1, noon.UTC(): 2}, "value", "duplicate key "+noonJSON)
}

func TestTimesKeepTheirInstant(t *testing.T) {
	expect(t, []time.Time{{}, noon.Add(1), noon.Add(time.Second / 2)},
		`["0001-01-01T00:00:00Z","2024-02-29T12:00:00.000000001Z","2024-02-29T12:00:00.5Z"]`)
	// MarshalJSON drops the seconds of the first offset, and fails on the second.
	for _, offset := range []int{3600 + 17, 30 * 3600} {
		expect(t, Stamp{noon.In(time.FixedZone("", offset))}, noonJSON)
	}
	late := time.Date(9999, 12, 31, 23, 0, 0, 0, time.FixedZone("", -2*3600))
	expectRefusal(t, late, "Time", "the year 10000")
	expectRefusal(t, Stamp{late}, "Stamp", "the year 10000")
	expectRefusal(t, time.Time{}.AddDate(-2, 0, 0), "Time", "the year -1")
}

func TestOwnMarshalersOfTimesAreFollowed(t *testing.T) {
	expect(t, Day{noon}, `"2024-03-01"`)
	expect(t, struct{ Day }{Day{noon}}, `"2024-03-01"`)
	expect(t, Maybe{noon, false}, `null`)
	expect(t, MaybeOf[int]{noon, 7}, `7`)
}

func TestTimesThatWouldLoseData(t *testing.T) {
	type Defined time.Time
	type instant = time.Time
	expectRefusal(t, Event{noon, "a"}, "Event", "leaves out Name")
	expectRefusal(t, &Event{noon, "a"}, "Event", "leaves out Name")
	expectRefusal(t, struct{ *Event }{&Event{}}, "value", "leaves out Name")
	expectRefusal(t, map[Event]int{{}: 1}, "value", "leaves out Name")
	expectRefusal(t, StampPointer{}, "StampPointer", "is nil")
	expectRefusal(t, Defined(noon), "Defined", "would be written as {}")
	expectRefusal(t, struct{ instant }{noon}, "value", "cannot read the time")
	expectRefusal(t, struct { // the two cancel each other's methods
		time.Time
		both
	}{}, "value.Time", "would be left out")
}
