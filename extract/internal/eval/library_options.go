package eval

import "strings"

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
