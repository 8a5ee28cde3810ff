// Package deterministic holds marked functions. One named Refused… may vary in ways that a test cannot bring about.
package deterministic

import (
	crand "crypto/rand"
	"errors"
	"fmt"
	"hash/maphash"
	"log"
	"log/slog"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"example.com/cases/in"
)

//detvet:deterministic
func LeakyClock() int64 {
	return time.Now().UnixNano() // want `^LeakyClock must be deterministic, but time.Now reads the clock; take the time as an argument$`
}

func stamp() int64 { return nanos() }

func nanos() int64 {
	return time.Now().UnixNano() // want `LeakyDeepClock must be deterministic, but time.Now reads the clock, by way of stamp → nanos;`
}

//detvet:deterministic
func LeakyDeepClock() int64 { return stamp() }

// The leak has one finding, however many marked functions reach it.
//
//detvet:deterministic
func LeakySameClock() int64 { return stamp() + 1 }

func Unmarked() int64 { return time.Now().UnixNano() }

//detvet:deterministic
func CleanClockInLog() int {
	start := time.Now()
	n := len(in.Names())
	slog.Debug("counted", "took", time.Since(start))
	return n
}

//detvet:deterministic
func LeakyClockBesideLog() int64 {
	start := time.Now() // want `time.Now reads the clock`
	slog.Debug("started", "at", start)
	return start.UnixNano()
}

//detvet:deterministic
func CleanSlowWarning(start ...time.Time) int {
	if len(start) > 0 && time.Since(start[0]) > time.Second {
		log.Print("slow")
	}
	return 1
}

//detvet:deterministic
func LeakyRandom() uint64 {
	return rand.Uint64() // want `rand.Uint64 is random`
}

//detvet:deterministic
func LeakyToken() string {
	return crand.Text() // want `rand.Text is random`
}

//detvet:deterministic
func CleanSeeded() uint64 { return rand.New(rand.NewPCG(1, 2)).Uint64() }

//detvet:deterministic
func CleanVouched() int {
	return rand.N(1) //detvet:ignore there is one number below 1
}

//detvet:deterministic
func LeakyEnvironment() string {
	return os.Getenv("TZ") // want `os.Getenv reads the environment`
}

//detvet:deterministic
func RefusedHost() int {
	return runtime.NumCPU() // want `runtime.NumCPU depends on the host`
}

//detvet:deterministic
func LeakyProcess() int {
	return os.Getpid() // want `os.Getpid depends on the process`
}

//detvet:deterministic
func LeakySeed() uint64 {
	return maphash.String(maphash.MakeSeed(), "x") // want `maphash.String depends on the process` `maphash.MakeSeed depends on the process`
}

//detvet:deterministic
func LeakyZone() int {
	return time.Unix(0, 0).Hour() // want `time.Unix depends on the machine's time zone`
}

//detvet:deterministic
func CleanUTC() int { return time.Unix(0, 0).Add(time.Hour).UTC().Hour() }

type limits struct{ Max *int }

//detvet:deterministic
func LeakyAddress() string {
	return fmt.Sprint(limits{newInt()}) // want `Max is printed as an address`
}

//detvet:deterministic
func CleanPointee() string { return fmt.Sprint(*newInt(), &struct{ N int }{1}) }

//detvet:ignore only the address is random
func newInt() *int { return in.NewInt() }

var started = time.Now().UnixNano() // want `LeakyVariable must be deterministic, but time.Now reads the clock, by way of started`

var salt uint64

func init() {
	salt = rand.Uint64() // want `LeakySetByInit must be deterministic, but rand.Uint64 is random`
}

var errEmpty = errors.New("empty")

//detvet:deterministic
func LeakyVariable() int64 { return started }

//detvet:deterministic
func LeakySetByInit() uint64 { return salt }

//detvet:deterministic
func CleanVariable() error { return fmt.Errorf("reading: %w", errEmpty) }
