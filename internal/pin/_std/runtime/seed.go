package runtime

import (
	"internal/runtime/maps"
	"internal/runtime/sys"
	"internal/strconv"
)

// This file reads DETVET_SEED. Package pin describes the syntax, in order.go.

type detvetSpan struct{ from, to uint32 }

func (s detvetSpan) has(id uint32) bool { return s.from <= id && id <= s.to }

type detvetRule struct {
	seed         uint64
	restless     bool
	sites, paths detvetSpan
}

var (
	detvetRules  []detvetRule // the last that fits a loop holds; the first fits all
	detvetLogDir string
)

func init() {
	text := gogetenv("DETVET_SEED")
	if text == "" || isSecureMode() {
		return
	}
	for rest, more := text, true; more; {
		var word string
		word, rest, more = detvetCut(rest, ',')
		rule, ok := detvetParseRule(word)
		if !ok || len(detvetRules) == 0 && rule.sites != (detvetSpan{0, 1<<32 - 1}) {
			print("detvet: DETVET_SEED=", text, " is neither a whole number from 0 up nor a seed that detvet locate has printed\n")
			exit(2)
		}
		detvetRules = append(detvetRules, rule)
	}
	detvetLogDir = gogetenv("DETVET_LOG")
	maps.DetvetChoose, maps.DetvetTied = detvetChoose, detvetLogTie
	if len(detvetRules) == 1 && !detvetRules[0].restless && detvetLogDir == "" {
		maps.DetvetChoose = func() (uint64, uint32) { return detvetRules[0].seed, 0 }
	}
	detvetFindStd()
	detvetLog("start", 0, 0, nil)
	maps.DetvetOn = true
}

func detvetParseRule(word string) (rule detvetRule, ok bool) {
	seed, where, hasSites := detvetCut(word, '@')
	sites, paths, hasPaths := detvetCut(where, '/')
	if rule.restless = seed != "" && seed[len(seed)-1] == '+'; rule.restless {
		seed = seed[:len(seed)-1]
	}
	var err error
	var sitesOK, pathsOK bool
	if seed == "inserted" && !rule.restless {
		rule.seed = maps.DetvetInsertedSeed
	} else {
		rule.seed, err = strconv.ParseUint(seed, 10, 64)
	}
	rule.sites, sitesOK = detvetParseSpan(sites, hasSites)
	rule.paths, pathsOK = detvetParseSpan(paths, hasPaths)
	return rule, err == nil && sitesOK && pathsOK
}

func detvetParseSpan(text string, given bool) (span detvetSpan, ok bool) {
	if !given {
		return detvetSpan{0, 1<<32 - 1}, true
	}
	first, last, isRange := detvetCut(text, '-')
	if !isRange {
		last = first
	}
	from, errFrom := strconv.ParseUint(first, 16, 32)
	to, errTo := strconv.ParseUint(last, 16, 32)
	return detvetSpan{uint32(from), uint32(to)}, errFrom == nil && errTo == nil
}

func detvetCut(s string, separator byte) (before, after string, found bool) {
	for i := range len(s) {
		if s[i] == separator {
			return s[:i], s[i+1:], true
		}
	}
	return s, "", false
}

func detvetChoose() (seed uint64, id uint32) {
	site := detvetSiteOfCaller()
	if site == nil {
		return detvetRules[0].seed, 0
	}
	turn := site.turns.Add(1) - 1
	path, traced := uint32(0), false
	for i := len(detvetRules) - 1; ; i-- {
		rule := &detvetRules[i]
		if !rule.sites.has(site.id) {
			continue
		}
		// Callers are costly to find, so only a rule for a single site asks for them.
		if rule.sites.from == rule.sites.to {
			if !traced && (detvetLogDir != "" || rule.paths != detvetRules[0].paths) {
				path, traced = detvetPathOfCaller(site), true
			}
			if !rule.paths.has(path) {
				continue
			}
		}
		if rule.restless {
			// Every second turn is a reversal. New orders grow rarer, as each costs a sort.
			if turn >= 32 {
				turn = 32 + 2*uint64(sys.Len64(turn)) + turn&1
			}
			return maps.DetvetMix(rule.seed, site.salt) ^ turn, site.id
		}
		return rule.seed, site.id
	}
}
