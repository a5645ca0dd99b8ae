package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/bko/bko/internal/render"
)

// startServer runs bko serve on a free loopback port until the test ends, and returns its address.
func startServer(t *testing.T, file string) string {
	printed, results := io.Pipe()
	ctx, stop := context.WithCancel(context.Background())
	a, status := &app{output: render.Output{Results: results, Messages: io.Discard}}, make(chan int, 1)
	go func() {
		defer results.Close()
		status <- a.run(ctx, []string{"serve", file, "--port", "0"})
	}()
	t.Cleanup(func() {
		if stop(); <-status != succeeded {
			t.Error("the server did not stop cleanly")
		}
	})
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address := strings.TrimPrefix(strings.TrimSpace(line), "serving on ")
	if !strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Fatalf("the server said %q", line)
	}
	return address
}

// An exchange is a request, with what the command of the same name prints.
type exchange struct{ command, body, want string }

// exchangeOf turns each member of a JSON object into a flag.
func exchangeOf(t *testing.T, file, command, body string) exchange {
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(body), &members); err != nil {
		t.Fatal(err)
	}
	args := []string{command, file, "--format=json"}
	for name, raw := range members {
		var values []string
		if json.Unmarshal(raw, &values) != nil {
			values = []string{strings.Trim(string(raw), `"`)}
		}
		for _, value := range values {
			args = append(args, "--"+name+"="+value)
		}
	}
	var results strings.Builder
	if status := (&app{output: render.Output{Results: &results, Messages: io.Discard}}).run(t.Context(), args); status == misused {
		t.Fatalf("%q is a wrong use", args)
	}
	return exchange{command, body, results.String()}
}

func (e exchange) check(client *http.Client, address string) error {
	response, err := client.Post(address+"api/"+e.command, "application/json", strings.NewReader(e.body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	if err == nil && (string(got) != e.want || response.StatusCode == http.StatusOK == strings.Contains(e.want, `"error"`)) {
		return fmt.Errorf("%s %s gave %d\n%s\nbut the command line gives\n%s", e.command, e.body, response.StatusCode, got, e.want)
	}
	return err
}

func TestConcurrentClientsGetTheCommandLinesAnswers(t *testing.T) {
	const file, clients = "../../examples/pets.bko", 32
	var exchanges []exchange
	for _, evidence := range []string{
		`"given": []`, `"given": "rex in Calm"`, `"given": ["ann in Owner", "tom not in Cat"]`, `"assume": "fido in Husky", "given": "fido in Calm"`,
		`"assume": "rex in owns some Cat"`, `"given": ["tom in Cat", "tom in Dog"]`,
	} {
		for _, request := range [][2]string{
			{"query", `"question": ["?x in ?c", "ann owns ?y", "Husky subClassOf Pet"]`},
			{"query", `"question": "?x in Pet and not Cat", "top": 2`},
			{"query", `"question": "rex in Pat"`},
			{"revise", `"top": 4`},
			{"revise", `"over": "tom in ?c", "top": 2`},
			{"explain", `"question": "ann in Owner"`},
			{"explain", `"question": "nanook in Calm", "top": 1`},
			{"explain", `"question": "Dog subClassOf Pet"`},
		} {
			exchanges = append(exchanges, exchangeOf(t, file, request[0], "{"+request[1]+", "+evidence+"}"))
		}
	}
	address := startServer(t, file)
	var group sync.WaitGroup
	for first := range clients {
		group.Go(func() {
			client := &http.Client{Transport: &http.Transport{}}
			defer client.CloseIdleConnections()
			for i := range exchanges {
				if err := exchanges[(first+i)%len(exchanges)].check(client, address); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	group.Wait()
}
