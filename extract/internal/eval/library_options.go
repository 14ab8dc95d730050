package eval

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
)

// argumentParser models argparse: each option is its default unless the user sets it.
func argumentParser(c *Call) Value {
	m := c.M
	parser, options := m.NewObject(c.At), m.NewObject(c.At)
	parser.Open, options.Open = &Unknown{At: c.At}, &Unknown{At: c.At}
	give := func(name string, run func(*Call) Value) { m.Put(parser, name, &Native{Run: run}, c.At) }
	give("parse_args", func(*Call) Value { return options })
	give("parse_known_args", func(*Call) Value { return m.tuple(options, options.Open) })
	give("add_argument_group", func(*Call) Value { return parser })
	give("add_argument", func(option *Call) Value {
		name := Text(option.Arg(-1, "dest"))
		for _, flag := range option.Args {
			if long, isLong := strings.CutPrefix(Text(flag), "--"); isLong && name == "" {
				name = strings.ReplaceAll(long, "-", "_")
			}
		}
		standard := option.Arg(-1, "default")
		if action := Text(option.Arg(-1, "action")); standard == Undefined && strings.HasPrefix(action, "store_") {
			standard = Bool{Is: action == "store_false", At: option.At}
		}
		m.Put(options, name, m.configurable(standard, option.At), option.At)
		return Undefined
	})
	return parser
}

// commandOption returns what a Click option gives the parameter of that name, or nil if there is no such option.
func (m *Machine) commandOption(fn *Func, name string) Value {
	for _, decorator := range fn.Node.Func.Decorators {
		if decorator.Kind != ir.Call || decorator.LastName() != "option" || !slices.ContainsFunc(decorator.List, func(flag *ir.Node) bool {
			long, _, _ := strings.Cut(flag.Text, "/")
			return flag.Kind == ir.String && strings.ReplaceAll(strings.TrimLeft(long, "-"), "-", "_") == name
		}) {
			continue
		}
		option := m.arguments(decorator, fn.scope)
		standard := option.Arg(-1, "default")
		if standard == Undefined && option.Arg(-1, "is_flag") != Undefined {
			standard = Bool{At: decorator}
		}
		return m.configurable(standard, decorator)
	}
	return nil
}
