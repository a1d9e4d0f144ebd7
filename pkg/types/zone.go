package types

import (
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for a machine that has no zone files
)

const (
	maxZoneNameBytes = 255
	// maxCachedZones bounds the cache, since clients can invent POSIX zones without end.
	maxCachedZones = 2048
)

// LoadZone returns the zone that a value of the TimeZone setting names, and
// its canonical name, which LoadZone also takes. The value is a name from the
// tz database in any case, a POSIX rule such as UTC+3 (west of Greenwich), or
// a number of hours or an INTERVAL literal (east).
func LoadZone(name string) (*time.Location, string, error) {
	spec := name
	if offset, ok := settingOffset(name); ok {
		spec = fmt.Sprintf("<%s>%s", appendOffset(nil, offset), appendOffset(nil, -offset))
		if offset == 0 {
			spec = "<+00>-00"
		}
	}
	zone := findZone([]byte(strings.ToLower(spec)))
	if zone == nil {
		return nil, "", badParameter(`invalid value for parameter "TimeZone": "%s"`, name)
	}
	return zone, zone.String(), nil
}

// settingOffset reads hours or an INTERVAL literal, as seconds.
func settingOffset(name string) (int64, bool) {
	const keyword = "interval"
	if len(name) > len(keyword) && strings.EqualFold(name[:len(keyword)], keyword) {
		v, err := parseInterval(Interval.Type(), []byte(name[len(keyword):]), nil) // quotes are mere punctuation
		if err != nil {
			return 0, false
		}
		d := DurationOf(v)
		return d.Micros / microsPerSecond, d.Months == 0 && d.Days == 0
	}
	if name == "" || isLetter(name[0]) {
		return 0, false
	}
	hours, err := parseFloat(Float8, []byte(name))
	return int64(hours.Float * 3600), err == nil && math.Abs(hours.Float) < math.MaxInt32
}

// ZoneNamed returns the zone that AT TIME ZONE means by a name: an
// abbreviation, a name from the tz database or a POSIX rule.
func ZoneNamed(name string) (*time.Location, error) {
	var buf [32]byte
	if zone := findAbbreviationOrZone(appendLower(buf[:0], []byte(name))); zone != nil {
		return zone, nil
	}
	return nil, zoneNotRecognized(name)
}

func zoneNotRecognized(name string) error {
	return badParameter(`time zone "%s" not recognized`, name)
}

func findAbbreviationOrZone(lower []byte) *time.Location {
	if zone, ok := abbreviations[string(lower)]; ok {
		return zone
	}
	if name, ok := changingAbbreviations[string(lower)]; ok {
		return findZone([]byte(name))
	}
	return findZone(lower)
}

var zoneCache = struct {
	sync.RWMutex
	byLowerName map[string]*time.Location
}{byLowerName: map[string]*time.Location{}}

// findZone returns nil if the lower-case name is no zone's.
func findZone(lower []byte) *time.Location {
	zoneCache.RLock()
	zone := zoneCache.byLowerName[string(lower)]
	zoneCache.RUnlock()
	if zone != nil || len(lower) > maxZoneNameBytes {
		return zone
	}
	name := string(lower)
	if zone = databaseZone(name); zone == nil {
		zone = posixZone(strings.ToUpper(name))
	}
	zoneCache.Lock()
	defer zoneCache.Unlock()
	if zone != nil && len(zoneCache.byLowerName) < maxCachedZones {
		zoneCache.byLowerName[name] = zone
	}
	return zone
}

var (
	databaseName = regexp.MustCompile(`^[a-z][a-z0-9_+-]*(/[a-z0-9_+-]+)*$`)
	nameWord     = regexp.MustCompile(`[a-z]+`)

	// irregularWords are those in the database's names that are not capitalised
	// in the usual way.
	irregularWords = strings.Fields(`
		ACT BajaNorte BajaSur CDT CET CHAT ComodRivadavia CST DeNoronha DumontDUrville EasterIsland EDT
		EET EST GB GMT HST IN LHI McMurdo MDT MET MST NSW NZ PDT PRC PST ROC ROK SU UCT US UTC WET au es of`)
)

// databaseZone restores the name's case, since Go can neither list zones nor
// find one without it.
func databaseZone(lower string) *time.Location {
	if !databaseName.MatchString(lower) || lower == "local" {
		return nil
	}
	zone, err := time.LoadLocation(nameWord.ReplaceAllStringFunc(lower, func(word string) string {
		if i := slices.IndexFunc(irregularWords, func(w string) bool { return strings.EqualFold(w, word) }); i >= 0 {
			return irregularWords[i]
		}
		return strings.ToUpper(word[:1]) + word[1:]
	}))
	if err != nil {
		return nil
	}
	return zone
}

const (
	posixLabel  = `(?:<[^>]*>|[^-+,<\d]*)`
	posixOffset = `[-+]?(?:16[0-7]|1[0-5]\d|0?\d?\d)(?::[0-5]?\d){0,2}`
	posixChange = `,(?:M(?:1[0-2]|0?[1-9])\.[1-5]\.[0-6]|J?\d{1,3})(?:/` + posixOffset + `)?`
)

// posixRule captures the standard label and offset, the summer label and offset,
// and the two changes.
var posixRule = regexp.MustCompile(`^(` + posixLabel + `)(` + posixOffset + `)` +
	`(?:(<[^>]+>|[^-+,<:\d]+)(` + posixOffset + `)?((?:` + posixChange + `){2})?)?$`)

var labelMarks = strings.NewReplacer("<", "", ">", "")

// posixZone returns nil if the rule is malformed.
func posixZone(rule string) *time.Location {
	match := posixRule.FindStringSubmatch(rule)
	if match == nil {
		return nil
	}
	quoted := func(label string) string { return "<" + labelMarks.Replace(label) + ">" }
	footer := quoted(match[1]) + match[2]
	if match[3] != "" {
		footer += quoted(match[3]) + match[4] + match[5]
	}
	return buildZone(rule, footer, 0)
}

// transition is a change to an offset, at a Unix time.
type transition struct {
	at     int64
	offset int32
}

// buildZone writes a zone file (RFC 8536), which is the only way to give Go a
// zone whose offset changes. The footer is the rule after the last transition.
func buildZone(name, footer string, firstOffset int32, transitions ...transition) *time.Location {
	zoneType := func(dst []byte, offset int32) []byte {
		return append(binary.BigEndian.AppendUint32(dst, uint32(offset)), 0, 0) // not summer; no label
	}
	header := func(times, zoneTypes, labelBytes int) []byte {
		b := append([]byte("TZif2"), make([]byte, 15)...)
		for _, count := range [...]int{0, 0, 0, times, zoneTypes, labelBytes} {
			b = binary.BigEndian.AppendUint32(b, uint32(count))
		}
		return b
	}
	var times, indexes []byte
	zoneTypes := zoneType(nil, firstOffset)
	for i, t := range transitions {
		times, indexes = binary.BigEndian.AppendUint64(times, uint64(t.at)), append(indexes, byte(i+1))
		zoneTypes = zoneType(zoneTypes, t.offset)
	}
	zone, err := time.LoadLocationFromTZData(name, slices.Concat(header(0, 0, 0),
		header(len(transitions), len(transitions)+1, 1), times, indexes, zoneTypes, []byte("\x00\n"+footer+"\n")))
	if err != nil {
		panic(err) // nothing that a client wrote can spoil the layout
	}
	return zone
}
