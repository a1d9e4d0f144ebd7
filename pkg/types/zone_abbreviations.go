package types

import (
	"strings"
	"time"
)

// abbreviations holds the zone abbreviations that PostgreSQL takes by default
// and that need no zone from the database.
var abbreviations = func() map[string]*time.Location {
	zones := map[string]*time.Location{}
	for minutesEast, names := range map[int]string{
		-600: "hst taht", //nolint:misspell // Tahiti
		-570: "mart",
		-540: "akst gamt",
		-480: "akdt pst",
		-420: "mst pdt",
		-360: "cst galt mdt",
		-300: "act cdt cot est pet",
		-240: "amt ast bot edt",
		-210: "nft nst",
		-180: "adt bra brt clst gft pmst pyst uyt wgt",
		-150: "ndt",
		-120: "brst fnt pmdt uyst wgst",
		-60:  "azot egt fnst",
		0:    "azost egst gmt uct ut utc wet z zulu",
		60:   "bst cet met mez wat wetdst",
		120:  "bdst cest cetdst eet ist mest mesz metdst sast",
		180:  "eat eest eetdst fet idt",
		210:  "irt",
		240:  "msd mut ret sct",
		270:  "aft",
		300:  "must mvt pkt tft tjt uzt",
		345:  "npt",
		360:  "almt bdt btt kgst pkst uzst xjt yekst",
		390:  "mmt",
		420:  "almst cxt ict wast",
		480:  "awst bnt bort cct hkt myt pht wadt",
		525:  "acwst",
		540:  "awsst jayt jst kst pwt ulast wdt",
		570:  "acst cast",
		600:  "aest chut ddut kdt ligt mpt pgt trut yapt",
		630:  "acdt acsst cadt lhst sadt",
		660:  "aedt aesst pont vut",
		720:  "fjt gilt mht nzst nzt tvt wakt wft",
		765:  "chast",
		780:  "fjst nzdt tot",
		825:  "chadt",
	} {
		for name := range strings.FieldsSeq(names) {
			zones[name] = time.FixedZone(strings.ToUpper(name), minutesEast*60)
		}
	}
	// Unlike Europe/Moscow, MSK has no summer time. It was +04 from 2011 to 2014.
	zones["msk"] = buildZone("MSK", "", 3*3600, transition{1301180400, 4 * 3600}, transition{1414274400, 3 * 3600})
	return zones
}()

// changingAbbreviations holds those whose offset has changed, and so follows a zone.
var changingAbbreviations = map[string]string{
	"amst": "asia/yerevan", "anast": "asia/anadyr", "anat": "asia/anadyr",
	"arst": "america/argentina/buenos_aires", "art": "america/argentina/buenos_aires", "azst": "asia/baku",
	"azt": "asia/baku", "ckt": "pacific/rarotonga", "clt": "america/santiago",
	"davt": "antarctica/davis", "easst": "pacific/easter", "east": "pacific/easter",
	"fkst": "atlantic/stanley", "fkt": "atlantic/stanley", "gest": "asia/tbilisi",
	"get": "asia/tbilisi", "gyt": "america/guyana", "iot": "indian/chagos",
	"irkst": "asia/irkutsk", "irkt": "asia/irkutsk", "kgt": "asia/bishkek",
	"kost": "pacific/kosrae", "krast": "asia/krasnoyarsk", "krat": "asia/krasnoyarsk",
	"lhdt": "australia/lord_howe", "lint": "pacific/kiritimati", "lkt": "asia/colombo",
	"magst": "asia/magadan", "magt": "asia/magadan", "mawt": "antarctica/mawson",
	"novst": "asia/novosibirsk", "novt": "asia/novosibirsk",
	"nut": "pacific/niue", "omsst": "asia/omsk", "omst": "asia/omsk",
	"petst": "asia/kamchatka", "pett": "asia/kamchatka", "pyt": "america/asuncion",
	"sgt": "asia/singapore", "tkt": "pacific/fakaofo", "tmt": "asia/ashgabat",
	"ulat": "asia/ulaanbaatar", "vet": "america/caracas", "vlast": "asia/vladivostok",
	"vlat": "asia/vladivostok", "volt": "europe/volgograd", "yakst": "asia/yakutsk",
	"yakt": "asia/yakutsk", "yekt": "asia/yekaterinburg",
}
