package regress

import "testing"

func TestMaskIsTheSameForAnyCluster(t *testing.T) {
	const want = ` port | datadir
------+---------
  $QD | $DIR/qd
(1 row)
HINT:  Use 127.0.0.1:$QD, or port $QD.
`
	for output, m := range map[string]mask{
		` port | datadir 
------+---------
 7100 | /d/qd
(1 row)
HINT:  Use 127.0.0.1:7100, or port 7100.
`: {"/d", map[string]string{"7100": "$QD"}},
		` port  |     datadir     
-------+-----------------
 20100 | /tmp/drupe-1/qd
(1 row)
HINT:  Use 127.0.0.1:20100, or port 20100.
`: {"/tmp/drupe-1", map[string]string{"20100": "$QD"}},
	} {
		if got := m.apply(output); got != want {
			t.Errorf("got:\n%swant:\n%s", got, want)
		}
	}
}

func TestMaskLeavesDataAlone(t *testing.T) {
	const output = "  sum  \n-------\n 20100\n(1 row)\nCOPY 20100\n"
	if got := (mask{"/d", map[string]string{"20100": "$QD"}}).apply(output); got != output {
		t.Errorf("got:\n%s", got)
	}
}
