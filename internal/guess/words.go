package guess

import (
	"slices"
	"strings"
	"unicode"
)

// This file is the vocabulary: all that detvet reads into names. Only whole
// words count, so checkResorts does not sort, and a Blogger is no logger.

var (
	identityWords = strings.Fields(`id uid uuid guid name key path index idx pos position offset off addr address
		seq sequence serial nonce number num no line col column hash digest url uri filename file order ordinal pc string str
		version revision rev slot height ref symbol sym start begin end lo hi port ip fingerprint identifier label title email x y z`)

	measureWords = strings.Fields(`count cnt score size len length weight priority prio total sum freq frequency hit vote
		point amount cost price age load usage duration latency elapsed distance dist depth rate ratio percent pct
		time timestamp date mtime deadline expiry expire severity level rating quantity qty
		rank urgency balance stake power degree width salary view like star at dir directory folder`)

	logWords       = strings.Fields("log vlog dlog debug dprint debugprint trace info warn warning error fatal panic")
	verbosityWords = strings.Fields("debug debugging debuglog verbose verbosity")
	switchWords    = strings.Fields("is flag enable enabled on mode level opt option log logging output print show")
	soleRoleWords  = strings.Fields("leader primary master default current self")
	sortWords      = strings.Fields("sort sorted sorting sorter")
	majorityWords  = strings.Fields("quorum majority")
)

// Words splits a name into its words, in lower case. A run of capitals is not
// parted from the word after it, as IDs would be from its s.
func Words(name string) []string {
	var words []string
	start, previous := 0, ' '
	for i, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			if unicode.IsLetter(previous) {
				words = append(words, strings.ToLower(name[start:i]))
			}
			start = i
		} else if !unicode.IsLetter(previous) {
			start = i
		}
		previous = r
	}
	if unicode.IsLetter(previous) {
		words = append(words, strings.ToLower(name[start:]))
	}
	return words
}

func hasWord(name string, among []string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return slices.Contains(among, word) })
}

// A Noun is what a name says about the values that it stands for.
type Noun uint8

// The nouns.
const (
	Unknown  Noun = iota
	Identity      // each is unique: an ID, a name, a position
	Measure       // many are equal: a count, a size, a time
)

// NounOf judges a name by its last known word, which in English is the noun
// that the others qualify: a LineCount is a count, and a CountID is an ID.
func NounOf(name string) Noun {
	words := Words(name)
	if len(words) > 1 && (words[0] == "num" || words[0] == "n") {
		return Measure
	}
	for _, word := range slices.Backward(words) {
		for _, w := range []string{word, strings.TrimSuffix(word, "s")} {
			switch {
			case slices.Contains(identityWords, w):
				return Identity
			case slices.Contains(measureWords, w):
				return Measure
			}
		}
	}
	return Unknown
}

// IsPlural reports whether a name ends in a word like "lines", which for a number says that it counts them.
func IsPlural(name string) bool {
	words := Words(name)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	singular, ok := strings.CutSuffix(last, "s")
	return ok && len(singular) > 2 && !strings.ContainsAny(singular[len(singular)-1:], "aious")
}

// IsIdentity reports whether a name suggests a value that is unique.
func IsIdentity(name string) bool { return NounOf(name) == Identity }

// IsLogger reports whether a type's name ends in the word "logger".
func IsLogger(name string) bool { return name == "logger" || strings.HasSuffix(name, "Logger") }

// IsLogWord reports whether a word, in any case, is a verb or a level of logging.
func IsLogWord(word string) bool { return slices.Contains(logWords, strings.ToLower(word)) }

// A Verbosity says how surely a variable turns diagnostic output on.
type Verbosity uint8

// The degrees of verbosity.
const (
	Quiet          Verbosity = iota
	MentionsDebug            // debugPhi may trace a part of the program, but DebugSymbols is a setting of its result
	MeansDebugging           // verbose, debugEnabled
)

// VerbosityOf judges the name of a variable.
func VerbosityOf(name string) Verbosity {
	if len(name) < len("debug") {
		return Quiet
	}
	switch lower := strings.ToLower(strings.TrimPrefix(name, "_")); {
	case lower == "trace" || lower == "tracing" || lower == "vflag" || lower == "isdev" || lower == "devmode":
		return MeansDebugging
	case !strings.Contains(lower, "debug") && !strings.Contains(lower, "verbos"): // the usual case, made quick
		return Quiet
	}
	verbosity := Quiet
	for _, word := range Words(name) {
		if slices.Contains(verbosityWords, word) {
			verbosity = MeansDebugging
		} else if verbosity != Quiet && !slices.Contains(switchWords, word) {
			verbosity = MentionsDebug
		}
	}
	return verbosity
}

// IsSoleRole reports whether a flag with this name is likely to be set for one member of a group.
func IsSoleRole(name string) bool {
	return slices.Contains(soleRoleWords, strings.TrimPrefix(strings.ToLower(name), "is"))
}

// SaysSort reports whether a name has a word for sorting.
func SaysSort(name string) bool { return hasWord(name, sortWords) }

// SaysImports reports whether a field's name ends in the word "imports".
func SaysImports(name string) bool { return strings.HasSuffix(name, "Imports") }

// SaysMajority reports whether a name stands for more than half of something.
func SaysMajority(name string) bool { return hasWord(name, majorityWords) }

// IsEquality reports whether a function with this name tests two values for equality.
func IsEquality(name string) bool {
	return name == "Equal" || name == "EqualFold" || name == "Equals" || name == "Identical" || name == "DeepEqual"
}

// IsSize reports whether a method with this name counts the elements of a collection.
func IsSize(name string) bool {
	return name == "Len" || name == "Size" || name == "Count" || name == "Cardinality"
}

// SaysError reports whether a function with this name makes an error: New, Errorf, errNotFound.
func SaysError(name string) bool {
	return name == "New" || name != "Err" && hasWord(name, []string{"err", "error", "errorf"})
}

// IsForPeople reports whether a function's name says that its text describes a value to someone who is debugging.
func IsForPeople(function string) bool {
	return slices.Contains([]string{"String", "GoString", "DebugString", "Dump", "Describe", "Usage", "Help"}, function)
}
