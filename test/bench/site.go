package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"gorm.io/gorm"

	"relevo/internal/db/postgres"
)

// site is a gateway's process, with a database and a destination of its own.
type site struct {
	*bench
	product
	url     string
	db      *gorm.DB
	erp     *destination
	command []string
	process *exec.Cmd
	address string
	token   string
	orders  int64 // the last id that was sent
	drop    func()
}

// newSite runs this code, with more settings than the usual ones.
func (b *bench) newSite(moreSettings string) *site {
	return b.open(b.current, settings+moreSettings, 0)
}

// open runs a Relevo whose database is some way away.
func (b *bench) open(p product, config string, roundTrip time.Duration) *site {
	s := b.prepare(p)
	must(os.WriteFile(filepath.Join(b.dir, "relevo.yaml"), []byte(config), 0o600))
	s.run(password+"\n", "user", "add", email, "--role", "admin")
	s.token = strings.TrimSpace(s.run("", "token", "create", email))
	url := s.url
	if roundTrip > 0 {
		url = s.distant(roundTrip)
	}
	s.command = []string{"serve", "--listen", "127.0.0.1:0", "--database-url", url, "--data-dir", s.dir}
	s.start()
	return s
}

// openPeer runs the peer, which posts each event to some paths of the destination.
func (b *bench) openPeer(flags []string, paths ...string) *site {
	s := b.prepare(b.peer())
	s.command = slices.Concat(flags, []string{"-database-url", s.url, "-secret", signing, "-calls", s.erp.address + strings.Join(paths, ","+s.erp.address)})
	s.start()
	return s
}

func (b *bench) prepare(p product) *site {
	s := &site{bench: b, product: p, erp: newDestination(b)}
	s.url, s.drop = b.newDatabase()
	s.db = check(postgres.Open(b, s.url, 4))
	return s
}

// run runs a command of Relevo's to its end.
func (s *site) run(input string, args ...string) string {
	command := exec.CommandContext(s, s.binary, append(args, "--database-url", s.url, "--data-dir", s.dir)...) //nolint:gosec // the product under measure
	command.Stdin = strings.NewReader(input)
	return string(check(command.Output()))
}

func (s *site) start() {
	s.process = exec.CommandContext(s, s.binary, s.command...)
	s.process.Dir, s.process.Env = s.dir, append(os.Environ(), "ERP="+s.erp.address)
	logs := check(os.Create(filepath.Join(s.dir, "relevo.log")))
	defer logs.Close()
	s.process.Stderr = logs
	lines := bufio.NewScanner(check(s.process.StdoutPipe()))
	must(s.process.Start())
	if !lines.Scan() {
		panic(s.name + " did not start: " + string(check(os.ReadFile(logs.Name()))))
	}
	s.address = regexp.MustCompile(`http://\S+`).FindString(lines.Text())
}

func (s *site) stop() {
	_ = s.process.Process.Signal(syscall.SIGKILL) // calls to the stuck system would never end
	_ = s.process.Wait()
}

func (s *site) close() {
	s.stop()
	s.erp.close()
	postgres.Close(s.db)
	s.drop()
}

func (s *site) exec(sql string, args ...any) { must(s.db.WithContext(s).Exec(sql, args...).Error) }

func (s *site) count(from string) (count int64) {
	must(s.db.WithContext(s).Raw("SELECT count(*) FROM " + from).Scan(&count).Error)
	return count
}

// api calls the API, which must agree.
func (s *site) api(route string) string { return s.apiWith(route, "", nil) }

func (s *site) apiWith(route, contentType string, content []byte) string {
	method, path, _ := strings.Cut(route, " ")
	request := check(http.NewRequestWithContext(s, method, s.address+"/api/v1"+path, bytes.NewReader(content)))
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Content-Type", contentType)
	response := check(http.DefaultClient.Do(request)) //nolint:bodyclose // on the next line
	defer response.Body.Close()
	body := string(check(io.ReadAll(response.Body)))
	if response.StatusCode >= http.StatusMultipleChoices {
		panic(route + ": " + body)
	}
	return body
}

// memory reads a line of the process's status, such as VmRSS, in megabytes.
func (s *site) memory(line string) float64 {
	status := check(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid)))
	return check(strconv.ParseFloat(regexp.MustCompile(line + `:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)) * 1024 / 1e6
}

// processorTime is what the process has used so far.
func (s *site) processorTime() time.Duration {
	_, after, _ := strings.Cut(string(check(os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid)))), ") ")
	fields := strings.Fields(after)
	return time.Duration(check(strconv.Atoi(fields[11]))+check(strconv.Atoi(fields[12]))) * 10 * time.Millisecond
}
