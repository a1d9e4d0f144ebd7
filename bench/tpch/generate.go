package tpch

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

// generator writes rows in COPY's text format. A scale always gives the same rows.
type generator struct {
	*rand.Rand
	source *rand.PCG
	out    *bufio.Writer
	row    []byte
	err    error

	supplierCount, customerCount, partCount int
	prose                                   string   // comments are cut from it
	days                                    []string // from 1992 to 1998
}

func (t table) write(w io.Writer, scale float64) error {
	suppliers := max(int(scale*10_000), 12)
	g := &generator{
		source: rand.NewPCG(1, uint64(len(t.columns))), out: bufio.NewWriterSize(w, 1<<16),
		supplierCount: suppliers, customerCount: 15 * suppliers, partCount: 20 * suppliers,
	}
	g.Rand = rand.New(g.source)
	words := make([]string, 200_000)
	for i := range words {
		words[i] = g.oneOf(commentWords)
	}
	g.prose = strings.Join(words, " ")
	for day := time.Date(1992, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() < 1999; day = day.AddDate(0, 0, 1) {
		g.days = append(g.days, day.Format(time.DateOnly))
	}
	t.generate(g)
	return g.out.Flush()
}

func (g *generator) between(low, high int) int   { return low + g.IntN(high-low+1) }
func (g *generator) oneOf(words []string) string { return words[g.IntN(len(words))] }

func (g *generator) comment(shortest, longest int) string {
	return g.prose[g.IntN(len(g.prose)-longest):][:g.between(shortest, longest)]
}

func (g *generator) text(values ...string) *generator {
	for _, value := range values {
		g.row = append(append(g.row, value...), '\t')
	}
	return g
}

func (g *generator) ints(values ...int) *generator {
	for _, value := range values {
		g.row = append(strconv.AppendInt(g.row, int64(value), 10), '\t')
	}
	return g
}

func (g *generator) cents(values ...int) *generator {
	for _, value := range values {
		if value < 0 {
			g.row, value = append(g.row, '-'), -value
		}
		g.row = append(strconv.AppendInt(g.row, int64(value/100), 10), '.', byte('0'+value/10%10), byte('0'+value%10), '\t')
	}
	return g
}

func (g *generator) endRow() {
	g.row[len(g.row)-1] = '\n'
	_, g.err = g.out.Write(g.row)
	g.row = g.row[:0]
}

func (g *generator) regions() {
	for key, name := range regionNames {
		g.ints(key).text(name, g.comment(31, 115)).endRow()
	}
}

func (g *generator) nations() {
	for key, name := range nationNames {
		g.ints(key).text(name).ints(nationRegions[key]).text(g.comment(31, 114)).endRow()
	}
}

// party writes the columns that suppliers and customers share. A phone number begins with its nation's code.
func (g *generator) party(title string, key int) *generator {
	nation := g.IntN(len(nationNames))
	address := make([]byte, g.between(10, 40))
	for i := range address {
		address[i] = byte(g.between('a', 'z'))
	}
	phone := fmt.Sprintf("%d-%d-%d-%d", nation+10, g.between(100, 999), g.between(100, 999), g.between(1000, 9999))
	return g.ints(key).text(fmt.Sprintf("%s#%09d", title, key), string(address)).ints(nation).text(phone).cents(g.between(-99_999, 999_999))
}

func (g *generator) suppliers() {
	for key := 1; key <= g.supplierCount; key++ {
		comment := g.comment(25, 100)
		if verdict, ok := map[int]string{7: "Complaints", 11: "Recommends"}[key%2000]; ok {
			comment = "Customer " + g.comment(5, 60) + " " + verdict
		}
		g.party("Supplier", key).text(comment).endRow()
	}
}

func (g *generator) customers() {
	for key := 1; key <= g.customerCount; key++ {
		g.party("Customer", key).text(g.oneOf(segments), g.comment(29, 116)).endRow()
	}
}

func retailCents(part int) int { return 90_000 + part/10%20_001 + 100*(part%1000) }

func (g *generator) parts() {
	for key := 1; key <= g.partCount; key++ {
		var name []string
		for len(name) < 5 {
			if color := g.oneOf(colors); !slices.Contains(name, color) {
				name = append(name, color)
			}
		}
		maker := g.between(1, 5)
		g.ints(key).text(strings.Join(name, " "), fmt.Sprint("Manufacturer#", maker), fmt.Sprint("Brand#", 10*maker+g.between(1, 5)))
		g.text(g.oneOf(grades) + " " + g.oneOf(finishes) + " " + g.oneOf(metals)).ints(g.between(1, 50))
		g.text(g.oneOf(packageSizes) + " " + g.oneOf(packages)).cents(retailCents(key)).text(g.comment(5, 22)).endRow()
	}
}

// supplierOf returns one of a part's four suppliers. The stride is under a third of them, so they differ.
func (g *generator) supplierOf(part, which int) int {
	n := g.supplierCount
	return (part+which*(n/4+(part-1)/n%(n/12)))%n + 1
}

func (g *generator) supplies() {
	for part := 1; part <= g.partCount; part++ {
		for which := range 4 {
			g.ints(part, g.supplierOf(part, which), g.between(1, 9999)).cents(g.between(100, 100_000)).text(g.comment(49, 198)).endRow()
		}
	}
}

type order struct {
	key, day int
	lines    []line
}

type line struct {
	part, supplier, quantity, cents, discount, tax int
	shipped, promised, received                    int // days
}

// today is 17 June 1995. What ships later is open, and what arrives later cannot have been returned.
const today = 1263

// eachOrder seeds each order by its number, so that both tables see the same line items.
func (g *generator) eachOrder(write func(order)) {
	var o order
	for n := 0; n < 10*g.customerCount && g.err == nil; n++ {
		g.source.Seed(2, uint64(n)*0x9e3779b97f4a7c15)
		o = order{key: n/8*32 + n%8 + 1, day: g.IntN(len(g.days) - 151), lines: o.lines[:0]} // Three keys in four are unused.
		for range g.between(1, 7) {
			l := line{part: g.between(1, g.partCount), quantity: g.between(1, 50), discount: g.between(0, 10), tax: g.between(0, 8)}
			l.supplier, l.cents = g.supplierOf(l.part, g.IntN(4)), l.quantity*retailCents(l.part)
			l.shipped, l.promised = o.day+g.between(1, 121), o.day+g.between(30, 90)
			l.received = l.shipped + g.between(1, 30)
			o.lines = append(o.lines, l)
		}
		write(o)
	}
}

func (l line) status() string {
	if l.shipped > today {
		return "O"
	}
	return "F"
}

func (g *generator) orders() {
	g.eachOrder(func(o order) {
		total, status := 0, o.lines[0].status()
		for _, l := range o.lines {
			if total += l.cents * (100 - l.discount) * (100 + l.tax) / 10_000; l.status() != status {
				status = "P"
			}
		}
		customer := 3*g.IntN(g.customerCount/3) + g.between(1, 2) // Every third has no order.
		clerk := fmt.Sprintf("Clerk#%09d", g.between(1, g.supplierCount/10))
		g.ints(o.key, customer).text(status).cents(total).text(g.days[o.day], g.oneOf(priorities), clerk, "0", g.comment(19, 78)).endRow()
	})
}

func (g *generator) lineItems() {
	g.eachOrder(func(o order) {
		for i, l := range o.lines {
			returned := "N"
			if l.received <= today {
				returned = g.oneOf([]string{"R", "A"})
			}
			g.ints(o.key, l.part, l.supplier, i+1, l.quantity).cents(l.cents, l.discount, l.tax)
			g.text(returned, l.status(), g.days[l.shipped], g.days[l.promised], g.days[l.received])
			g.text(g.oneOf(instructions), g.oneOf(modes), g.comment(10, 43)).endRow()
		}
	})
}
