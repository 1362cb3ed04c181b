package config

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"relevo/models"
)

// MaxSize is the most text that a stored config may have.
const MaxSize = 4 << 20

// Origin is where a config's text comes from, and all else that it may read.
type Origin struct {
	Name string // its file, beside which the files that it names are found; of a stored one, only for messages
	// Stored is set for one that an admin's browser can write. It reads no file and no environment, and calls no link-local address.
	Stored   bool
	Env      func(name string) (string, bool)
	ReadFile func(path string) ([]byte, error)
	// Secret gives ${secret:name}, which the config would send to some addresses. If it is nil, a stand-in does.
	Secret func(name string, addresses []string) (string, error)
}

// ErrNoFile is what Load's error is if there is no such file.
var ErrNoFile = errors.New("`relevo init` writes one, and --config names another")

// Load reads the config in a file.
func Load(path string) (*Config, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no config at %s: %w", path, ErrNoFile)
	}
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads a file's text.
func Parse(name string, text []byte) (*Config, error) { return ParseWith(name, text, os.LookupEnv) }

// ParseWith is Parse with another environment for ${NAME}.
func ParseWith(name string, text []byte, env func(string) (string, bool)) (*Config, error) {
	return Origin{Name: name, Env: env, ReadFile: os.ReadFile}.Read(text)
}

// Read checks and compiles a config. The error is a Mistakes.
func (o Origin) Read(text []byte) (*Config, error) {
	l := newLoader(o)
	c := &Config{Text: asText(text), Confined: o.Stored}
	if root, ok := l.parseWhole(o.Name, text, nil); ok {
		l.uses = l.secretUses(root)
		value{l, root, ""}.object(c.read)
		c.Shown = shown(root)
	}
	if err := l.err(); err != nil {
		return nil, err
	}
	digested := slices.Clone(text)
	for _, included := range l.included {
		digested = append(digested, included.Text...)
	}
	c.Digest, c.Included, c.SecretUses, c.Origin = hex.EncodeToString(models.Hash(string(digested))[:6]), l.included, l.uses, l.replay()
	return c, nil
}

// replay is an origin that gives what this reading has read, and nothing else.
func (l *loader) replay() Origin {
	o, env, files := l.from, l.envRead, l.filesRead
	o.Env = func(name string) (string, bool) { return env[name], env[name] != "" }
	o.ReadFile = func(path string) ([]byte, error) {
		if raw, read := files[path]; read {
			return raw, nil
		}
		return nil, errors.New("the running config does not name it")
	}
	return o
}

// Included is a file that a config has included, or a JSON Schema that it names.
type Included struct {
	Name, Text string
	IsSchema   bool
}

// parseWhole lays a file over those that it includes. within are the files that have led to it.
func (l *loader) parseWhole(name string, text []byte, within []string) (root node, ok bool) {
	own, ok := l.parse(name, text)
	within = append(within, filepath.Clean(name))
	for _, item := range own.member("include").items() {
		path := beside(name, item.text(""))
		raw, err := l.readRaw(path)
		if slices.Contains(within, path) {
			err = fmt.Errorf("%s includes this file in turn", path)
		}
		if err != nil {
			item.fail("%v", err)
			ok = false
			continue
		}
		l.included = append(l.included, Included{Name: filepath.Base(path), Text: asText(raw)})
		under, readable := l.parseWhole(path, raw, within)
		root, ok = under.over(root), ok && readable
	}
	return own.over(root), ok
}

func beside(file, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}

// over merges mappings key by key. Anything else takes the place of what is under it.
func (n node) over(under node) node {
	if n.kind == absent && under.kind != absent {
		return under
	}
	if n.kind != mapped || under.kind != mapped {
		return n
	}
	merged := slices.Clone(under.children)
	for _, own := range n.children {
		if at := slices.IndexFunc(merged, func(other node) bool { return other.key == own.key }); at >= 0 {
			merged[at] = own.over(merged[at])
		} else {
			merged = append(merged, own)
		}
	}
	n.children = merged
	return n
}

func (l *loader) readRaw(path string) ([]byte, error) {
	if l.from.Stored {
		return nil, errors.New("a stored config can't read files: write the content here, or keep it as ${secret:NAME}")
	}
	raw, err := l.from.ReadFile(path)
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fmt.Errorf("can't read %s: %w", path, err)
	}
	l.filesRead[path] = raw
	return raw, nil
}

// readFile reads a text file that the config names.
func (l *loader) readFile(path string) (string, error) {
	raw, err := l.readRaw(beside(l.from.Name, path))
	return asText(raw), err
}

func (l *loader) readEnv(name string) (string, error) {
	if l.from.Stored {
		return "", fmt.Errorf("a stored config can't read the environment: write the value here, or keep it as ${secret:%s}", name)
	}
	l.envRead[name], _ = l.from.Env(name)
	if l.envRead[name] == "" {
		return "", fmt.Errorf("the environment variable %s is not set", name)
	}
	return l.envRead[name], nil
}

// fileOf is for a message. What a preset stands in for is in no file.
func (l *loader) fileOf(n node) string { return cmp.Or(n.file, l.from.Name) }
