package expr

import (
	"slices"
	"strings"

	"drupe/pkg/pgerror"
)

// named gives a function's parameters names, by which a call may pass them.
func (f *function) named(names ...string) *function { f.names = names; return f }

// NamedFunction is Function for a call whose last arguments have these names.
func (t *Typer) NamedFunction(name string, args []*Expr, names []string) (*Expr, error) {
	if arranged := arrange(name, args, names); arranged != nil {
		if e, err := t.Function(name, arranged...); !pgerror.Is(err, pgerror.UndefinedFunction) {
			return e, err
		}
	}
	written := make([]string, len(args))
	for i, arg := range args {
		written[i] = arg.Type.Kind.String()
		if at := i - len(args) + len(names); at >= 0 {
			written[i] = names[at] + " => " + written[i]
		}
	}
	return nil, noSuchFunction(name, name+"("+strings.Join(written, ", ")+")")
}

// arrange returns the arguments in the order of the first overload that they
// fit, with its defaults filled in; or nil.
func arrange(name string, args []*Expr, names []string) []*Expr {
	positional := len(args) - len(names)
	for _, id := range builtins.overloads[overloadKey{asFunction, name}] {
		f := builtins.entries[id]
		if len(f.names) < len(args) {
			continue
		}
		arranged, used := slices.Clone(args[:positional]), positional
		for i := positional; i < len(f.names); i++ {
			if at := slices.Index(names, f.names[i]); at >= 0 {
				arranged, used = append(arranged, args[positional+at]), used+1
			} else if at = i - len(f.names) + len(f.defaults); at >= 0 {
				arranged = append(arranged, NewConst(f.args[i].Type(), f.defaults[at]))
			}
		}
		if used == len(args) && len(arranged) == len(f.args) {
			return arranged
		}
	}
	return nil
}
