package tpch

import "strings"

func split(list string) []string { return strings.Split(list, ",") }

// The domains are those of TPC-H, so that its own queries find rows too.
var (
	regionNames = split("AFRICA,AMERICA,ASIA,EUROPE,MIDDLE EAST")
	nationNames = split("ALGERIA,ARGENTINA,BRAZIL,CANADA,EGYPT,ETHIOPIA,FRANCE,GERMANY,INDIA,INDONESIA,IRAN,IRAQ,JAPAN," +
		"JORDAN,KENYA,MOROCCO,MOZAMBIQUE,PERU,CHINA,ROMANIA,SAUDI ARABIA,VIETNAM,RUSSIA,UNITED KINGDOM,UNITED STATES")
	nationRegions = []int{0, 1, 1, 1, 4, 0, 3, 3, 2, 2, 4, 4, 2, 4, 0, 0, 0, 1, 2, 3, 4, 2, 3, 3, 1}

	segments     = split("AUTOMOBILE,BUILDING,FURNITURE,MACHINERY,HOUSEHOLD")
	priorities   = split("1-URGENT,2-HIGH,3-MEDIUM,4-NOT SPECIFIED,5-LOW")
	instructions = split("DELIVER IN PERSON,COLLECT COD,NONE,TAKE BACK RETURN")
	modes        = split("REG AIR,AIR,RAIL,SHIP,TRUCK,MAIL,FOB")

	grades       = split("STANDARD,SMALL,MEDIUM,LARGE,ECONOMY,PROMO")
	finishes     = split("ANODIZED,BURNISHED,PLATED,POLISHED,BRUSHED")
	metals       = split("TIN,NICKEL,BRASS,STEEL,COPPER")
	packageSizes = split("SM,LG,MED,JUMBO,WRAP")
	packages     = split("CASE,BOX,BAG,JAR,PKG,PACK,CAN,DRUM")

	colors = strings.Fields(`almond antique aquamarine azure beige bisque black blanched blue blush brown burlywood burnished
		chartreuse chiffon chocolate coral cornflower cornsilk cream cyan dark deep dim dodger drab firebrick floral forest
		frosted gainsboro ghost goldenrod green grey honeydew hot indian ivory khaki lace lavender lawn lemon light lime linen
		magenta maroon medium metallic midnight mint misty moccasin navajo navy olive orange orchid pale papaya peach peru pink
		plum powder puff purple red rose rosy royal saddle salmon sandy seashell sienna sky slate smoke snow spring steel tan
		thistle tomato turquoise violet wheat white yellow`)

	// About one order in a hundred has a given one of the first four words before a given one of the next four.
	commentWords = strings.Fields(`special pending unusual express packages requests accounts deposits the a of to and after
		before beside under late early quiet careful regular final bold even slow quick crates pallets invoices drivers notes
		wait sleep arrive return follow settle travel gather`)
)
