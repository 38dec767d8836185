package harness

import (
	"bufio"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
)

// Root returns the top folder of the checkout that holds the working directory.
var Root = sync.OnceValue(func() string {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		log.Fatal("go env: ", err)
	}
	return filepath.Dir(string(module))
})

// Serve starts a loopback server and returns its origin.
func Serve(t T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// Static serves www as any file server would, under a path prefix and with no
// relay. It returns the app's URL, which ends in a slash.
func Static(t T) string {
	return Serve(t, http.StripPrefix("/some/prefix", http.FileServer(http.Dir(filepath.Join(Root(), "www"))))) + "/some/prefix/"
}

// An App is a running spinneret command.
type App struct {
	URL  string // Ends in a slash.
	Stop func()
}

// Start runs bin/spinneret on a free port.
func Start(t T) App {
	t.Helper()
	return StartCommand(t, exec.Command(filepath.Join(Root(), "bin/spinneret"), "-addr", "127.0.0.1:0"))
}

// StartCommand runs a spinneret command and waits for it to print its URL.
func StartCommand(t T, cmd *exec.Cmd) App {
	t.Helper()
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatalf("%v (run `make build` first)", err)
	}
	stop := func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(stop)
	line, _ := bufio.NewReader(out).ReadString('\n')
	url := regexp.MustCompile(`http://\S+/`).FindString(line)
	if url == "" {
		t.Fatalf("spinneret printed %q, and no URL", line)
	}
	return App{url, stop}
}
