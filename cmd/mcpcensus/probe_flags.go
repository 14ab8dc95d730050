package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpcensus/census/wire"
	"mcpcensus/crawl/probe"
	"mcpcensus/extract"
)

// probed is what probe prints as JSON. It has no field that only source can fill.
type probed struct {
	FormatVersion int               `json:"format_version"`
	Source        origin            `json:"source"`
	Protocol      string            `json:"protocol,omitempty"`
	ServerName    string            `json:"server_name,omitempty"`
	ServerVersion string            `json:"server_version,omitempty"`
	Inventory     extract.Inventory `json:"inventory"`
	Reasons       []extract.Reason  `json:"reasons"`
	Tools         []extract.Tool    `json:"tools"`
	Findings      []extract.Finding `json:"findings"`
	Warnings      []string          `json:"warnings,omitempty"`
	Differences   []wire.Difference `json:"differences,omitzero"`
}

// result shares its tools and findings with p.
func (p *probed) result() *extract.Result {
	return &extract.Result{Inventory: p.Inventory, Reasons: p.Reasons, Tools: p.Tools, Findings: p.Findings}
}

// prober holds the flags that say how to get a server's own answer.
type prober struct {
	command   probe.Command
	options   probe.Options
	url       string
	headerEnv []string
	answer    string
}

func probeFlags(cmd *cobra.Command) *prober {
	p, flags := &prober{}, cmd.Flags()
	flags.StringVar(&p.url, "url", "", "the `address` of a server that speaks streamable HTTP")
	flags.StringArrayVar(&p.headerEnv, "header-env", nil, "`HEADER=VARIABLE`: send a header whose value is in an environment variable")
	flags.StringVar(&p.answer, "answer", "", "a saved tools/list answer: a `file`, or - for stdin")
	flags.StringArrayVar(&p.command.Env, "env", nil, "`NAME[=VALUE]`: give the command a variable; NAME alone passes on your own")
	flags.BoolVar(&p.command.AllowNetwork, "allow-network", false, "let the command use the network")
	flags.StringArrayVar(&p.command.AllowWrite, "allow-write", nil, "let the command write below this `path`")
	flags.BoolVar(&p.command.Unconfined, "unconfined", false, "run the command with your user's files and network")
	flags.BoolVar(&p.options.Stateless, "stateless", false, "speak only the 2026-07-28 revision, without trying initialize first")
	flags.DurationVar(&p.options.Timeout, "timeout", 30*time.Second, "how long the server has for its whole answer")
	return p
}

// takeArgs keeps the command that follows --, and returns the one argument that may come before it.
func (p *prober) takeArgs(cmd *cobra.Command, args []string) (string, error) {
	if dash := cmd.ArgsLenAtDash(); dash == len(args) {
		return "", errors.New("no command follows --")
	} else if dash >= 0 {
		args, p.command.Args = args[:dash], args[dash:]
	}
	if len(args) > 1 {
		return "", fmt.Errorf("too many arguments; a server's command goes after --, as in: %s -- %s", cmd.CommandPath(), strings.Join(args, " "))
	}
	return firstOr(args, ""), nil
}

// wanted reports whether a server or an answer was named, and refuses flags that would have no effect.
func (p *prober) wanted(cmd *cobra.Command) (bool, error) {
	runs, dials, reads := len(p.command.Args) > 0, p.url != "", p.answer != ""
	switch {
	case runs && dials || reads && (runs || dials):
		return false, errors.New("give only one of -- COMMAND, --url and a saved answer")
	case !runs && slices.ContainsFunc([]string{"env", "allow-network", "allow-write", "unconfined"}, cmd.Flags().Changed):
		return false, errors.New("--env, --allow-network, --allow-write and --unconfined need -- COMMAND")
	case !dials && len(p.headerEnv) > 0:
		return false, errors.New("--header-env needs --url")
	case p.options.Timeout <= 0:
		return false, errors.New("--timeout must be above zero")
	}
	return runs || dials || reads, nil
}

// observe gets the answer, and prints its warnings.
func (p *prober) observe(cmd *cobra.Command) (seen *probed, err error) {
	if p.answer != "" {
		if seen, err = readAnswer(cmd.InOrStdin(), p.answer); err != nil {
			return nil, fmt.Errorf("reading the saved answer %s: %w", p.answer, err)
		}
	} else if seen, err = p.ask(cmd); err != nil {
		return nil, err
	}
	for _, warning := range seen.Warnings {
		say(cmd.ErrOrStderr(), "warning: %s", warning)
	}
	return seen, nil
}

func (p *prober) ask(cmd *cobra.Command) (*probed, error) {
	server, from, err := p.server()
	if err != nil {
		return nil, err
	}
	answer, err := probe.List(cmd.Context(), server, p.options)
	if err != nil {
		return nil, err
	}
	return newProbed(answer, from), nil
}

func (p *prober) server() (probe.Server, origin, error) {
	if p.url != "" {
		header, err := headersFromEnv(p.headerEnv)
		endpoint := probe.Endpoint{URL: p.url, Header: header}
		return endpoint, origin{Kind: "http", Name: endpoint.String()}, err
	}
	command := p.command
	for i, pair := range command.Env {
		if !strings.Contains(pair, "=") {
			value, set := os.LookupEnv(pair)
			if !set {
				return nil, origin{}, fmt.Errorf("--env %s: that variable is not set", pair)
			}
			command.Env[i] += "=" + value
		}
	}
	// The arguments may hold a key, so only the program is named.
	return command, origin{Kind: "stdio", Name: command.Args[0]}, nil
}

var headerAndVariable = regexp.MustCompile(`^([\w-]+)=([A-Za-z_]\w*)$`)

// headersFromEnv never quotes what follows the header's name, which by mistake may be the secret itself.
func headersFromEnv(pairs []string) (http.Header, error) {
	header := http.Header{}
	for _, pair := range pairs {
		match := headerAndVariable.FindStringSubmatch(pair)
		if match == nil {
			return nil, errors.New("--header-env takes a header and the name of a variable, as in Authorization=MCP_AUTH")
		}
		value := strings.TrimSpace(os.Getenv(match[2]))
		if value == "" {
			return nil, fmt.Errorf("--header-env: the variable named for %s is empty or not exported", match[1])
		}
		header.Add(match[1], value)
	}
	return header, nil
}

func newProbed(answer *probe.Answer, from origin) *probed {
	facts, faults := wire.Facts(answer)
	return &probed{
		FormatVersion: savedFormat, Source: from,
		Protocol: answer.Protocol, ServerName: answer.ServerName, ServerVersion: answer.ServerVersion,
		Inventory: facts.Inventory, Reasons: facts.Reasons, Tools: facts.Tools, Findings: facts.Findings,
		Warnings: slices.Concat(answer.Warnings, faults),
	}
}

const maxAnswerBytes = 64 << 20

func readAnswer(stdin io.Reader, name string) (*probed, error) {
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		stdin = file
	}
	data, err := io.ReadAll(io.LimitReader(asUTF8(stdin), maxAnswerBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxAnswerBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxAnswerBytes>>20)
	}
	from := origin{Kind: "file", Name: name}
	answer, err := probe.ReadSaved(data)
	if errors.Is(err, probe.ErrOwnOutput) {
		return readOwnProbe(data, from)
	} else if err != nil {
		return nil, err
	}
	return newProbed(answer, from), nil
}

// readOwnProbe reads what probe --format json printed.
func readOwnProbe(data []byte, from origin) (*probed, error) {
	var saved struct {
		probed
		Mentions []extract.Mention `json:"mentions"`
	}
	switch err := json.Unmarshal(data, &saved); {
	case err != nil:
		return nil, err
	case saved.FormatVersion != savedFormat:
		return nil, fmt.Errorf("it has format %d, and this mcpcensus reads format %d", saved.FormatVersion, savedFormat)
	case saved.Mentions != nil:
		return nil, errors.New("it is a scan, which predicts an answer; name the source itself")
	}
	saved.Source, saved.Differences = from, nil
	return &saved.probed, nil
}
