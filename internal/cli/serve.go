package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bko/bko/internal/server"
	"github.com/bko/bko/reasoner"
)

const (
	usualPort           = 8750
	usualRequestTimeout = 30 * time.Second
)

func (a *app) serveCommand() *cobra.Command {
	var (
		options server.Options
		host    string
		port    uint16
	)
	command := &cobra.Command{
		Use:   "serve FILE...",
		Short: "Answer questions over HTTP, and show the model in a browser",
		Long: `Compile a model once, and answer questions about it over HTTP until interrupted.
The address that it prints has a page for exploring the model. POST /api/query,
/api/revise and /api/explain take the flags of those commands as a JSON object,
and give the same JSON. --timeout bounds each request, and is 30s unless given.

Only this machine can connect, unless --host says otherwise. There is no login.`,
		Example: `  bko serve examples/clinic.bko
  curl localhost:8750/api/query -d '{"question": "bob in Flu", "given": ["bob in Fever"]}'`,
		RunE: func(command *cobra.Command, files []string) error {
			if options.Workers < 1 || host == "" {
				return usagef("--workers must be at least 1, and --host must not be empty")
			}
			options.Timeout, a.limits.timeout = cmp.Or(time.Duration(a.limits.timeout), usualRequestTimeout), 0
			var model *reasoner.Model
			if err := a.prepare(command, files, a.modelJob(func(_ context.Context, compiled *reasoner.Model) error {
				model = compiled
				return nil
			})); err != nil {
				return err
			}
			options.Reasoning, options.Hosts = a.options, append(options.Hosts, host)
			if err := a.serve(command.Context(), net.JoinHostPort(host, strconv.Itoa(int(port))), model, options); err != nil {
				return jobError{err}
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&host, "host", "127.0.0.1", "listen on this `ADDRESS`; 0.0.0.0 lets other machines connect")
	flags.Uint16Var(&port, "port", usualPort, "listen on this `PORT`; 0 takes any free one")
	flags.StringArrayVar(&options.Hosts, "allow-host", nil, "also answer requests that call the server by this `NAME`")
	flags.IntVar(&options.Workers, "workers", max(runtime.GOMAXPROCS(0), 4), "work on at most `N` requests at once")
	return command
}

func (a *app) serve(ctx context.Context, address string, model *reasoner.Model, options server.Options) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another --port or --host", err)
	}
	a.output.Notices(model.Notices()...)
	shown := *listener.Addr().(*net.TCPAddr)
	if !shown.IP.IsLoopback() {
		a.output.Notices("anyone who can reach this machine can read the model")
	}
	if shown.IP.IsUnspecified() {
		shown.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Fprintf(a.output.Results, "serving on http://%s/\n", &shown)
	return server.Serve(ctx, listener, model, options)
}
