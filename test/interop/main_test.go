//go:build interop

package interop

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"relevo/examples"
	. "relevo/test/apptest"
	"relevo/test/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// trial is one recipe, with a rig to run it in.
type trial struct {
	*Rig
	name    string
	port    string // of the recipe's server
	address string
}

func newTrial(t *testing.T, recipe string) *trial {
	t.Helper()
	x := &trial{Rig: New(t), name: recipe}
	x.Env["OWNER_EMAIL"], x.Env["SHOPIFY_SECRET"] = "ops@example.com", Secret
	x.port = x.freePort()
	x.address = "http://127.0.0.1:" + x.port
	return x
}

func (x *trial) freePort() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	x.Must(err)
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	x.Must(err)
	return port
}

// recipe gives the config as users get it, but for pairs of old and new text.
func (x *trial) recipe(changes ...string) string {
	x.T.Helper()
	recipe, err := examples.Read(x.name)
	x.Must(err)
	for i := 0; i < len(changes); i += 2 {
		Contains(x.T, "the recipe", recipe.Config, changes[i])
	}
	return strings.NewReplacer(changes...).Replace(recipe.Config)
}

// serve runs the recipe's start script until the test ends, with the config's variables.
func (x *trial) serve(args ...string) {
	x.T.Helper()
	script := exec.Command(filepath.Join("../../examples", x.name, "start"), append([]string{x.port}, args...)...)
	script.Env, script.Stderr = os.Environ(), x.T.Output()
	for name, value := range x.Env {
		script.Env = append(script.Env, name+"="+value)
	}
	out, err := script.StdoutPipe()
	x.Must(err)
	x.Must(script.Start())
	x.T.Cleanup(func() {
		_ = script.Process.Signal(syscall.SIGTERM)
		_ = script.Wait() // a server that failed has failed the test already
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	Equal(x.T, "what the start script printed", line, "ready\n")
}

// read decodes the JSON at a path of the recipe's server.
func read[T any](x *trial, path string) (value T) {
	x.T.Helper()
	answer := x.Do("GET", x.address+path, nil, nil)
	if err := json.Unmarshal([]byte(answer.Body), &value); err != nil {
		x.T.Fatalf("GET %s: %d %s", path, answer.Status, answer.Body)
	}
	return value
}

func toJSON[T any](value T) string {
	text, _ := json.Marshal(value) // the tests' own values
	return string(text)
}

// smallOrder is a Shopify order with one of each SKU.
func smallOrder(id int, customer string, skus ...string) string {
	lines := make([]string, len(skus))
	for i, sku := range skus {
		lines[i] = fmt.Sprintf(`{"sku": %q, "quantity": 1, "price": "1.00"}`, sku)
	}
	return fmt.Sprintf(`{"id": %d, "order_number": %[1]d, "name": "#%[1]d", "total_price": "1.00", "currency": "EUR",
		"billing_address": {"name": %s}, "line_items": [%s]}`, id, toJSON(customer), strings.Join(lines, ","))
}
