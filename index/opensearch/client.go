package opensearch

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"time"
)

// callTimeout bounds the slowest call, which is a merge of segments.
const callTimeout = 30 * time.Minute

// ErrUnreachable says that the server did not answer, or cannot for now.
var ErrUnreachable = errors.New("OpenSearch is not available")

// outageStatuses come from a server that is starting or overloaded, or from a proxy before one that is down.
var outageStatuses = []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// errMissing says that there is no such index or document.
var errMissing = errors.New("not there")

// client makes the half dozen REST calls that an engine needs.
type client struct {
	http *http.Client
	base string
	user *url.Userinfo
}

func newClient(address *url.URL, caFile string) (*client, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	if caFile != "" {
		certificates, err := os.ReadFile(caFile)
		if err != nil {
			return nil, err
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("%s holds no PEM certificate", caFile)
		}
	}
	return &client{
		http: &http.Client{Transport: transport, Timeout: callTimeout},
		base: address.Scheme + "://" + address.Host, user: address.User,
	}, nil
}

// call sends JSON, and decodes the answer into reply unless that is nil.
func (c *client) call(ctx context.Context, method, path string, body []byte, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.user != nil {
		password, _ := c.user.Password()
		request.SetBasicAuth(c.user.Username(), password)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	case slices.Contains(outageStatuses, response.StatusCode):
		return fmt.Errorf("%w: %s: %s", ErrUnreachable, response.Status, errorType(answer))
	case response.StatusCode == http.StatusNotFound:
		return fmt.Errorf("OpenSearch: %s: %w", path, errMissing)
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("OpenSearch: %s %s: %s: %s", method, path, response.Status, errorType(answer))
	case reply == nil:
		return nil
	}
	return json.Unmarshal(answer, reply)
}

type failure struct {
	Type string `json:"type"`
}

// errorType leaves out the error's reason, which can quote the terms of a paste.
func errorType(answer []byte) string {
	var problem struct{ Error failure }
	_ = json.Unmarshal(answer, &problem) // a proxy's page is no JSON, and its status says enough
	return problem.Error.Type
}

// encode is for this package's own request types, which always have an encoding.
func encode[T any](value T) []byte {
	data, _ := json.Marshal(value)
	return data
}
