package e2e_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"errlore/internal/e2e"
	"errlore/internal/errtest"
)

// These tests run errlore behind a real nginx, and skip where that is not installed.

func freeAddress(t *testing.T) string {
	listener := errtest.Got(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	return listener.Addr().String()
}

// runUntilTheEnd starts a program, and waits until it listens.
func runUntilTheEnd(t *testing.T, command *exec.Cmd, address string) {
	var output e2e.Output
	command.Stdout, command.Stderr = &output, &output
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM)
		if _ = command.Wait(); t.Failed() {
			t.Log(output.String())
		}
	})
	e2e.Eventually(t, command.Path, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

// behindNginx serves errlore through deploy/nginx.conf. It returns the site's address, and a browser that trusts it.
func behindNginx(t *testing.T, home *e2e.Home, flags ...string) (site string, browser *http.Client) {
	e2e.Need(t, "nginx")
	address, lender := freeAddress(t), httptest.NewTLSServer(nil) // for its certificate
	lender.Close()
	site = "https://" + address + "/errlore"
	server := home.Start(append(flags, "--url", site, "--trusted-proxy", "127.0.0.1")...)
	home.Write("site.crt", asPEM("CERTIFICATE", lender.Certificate().Raw))
	home.Write("site.key", asPEM("PRIVATE KEY", errtest.Got(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))(t)))
	shipped := string(errtest.Got(os.ReadFile(filepath.Join(e2e.Root(), "deploy", "nginx.conf")))(t))
	config := "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\nhttp { access_log off;\n"
	for _, kind := range strings.Fields("client_body proxy fastcgi uwsgi scgi") {
		config += kind + "_temp_path " + kind + ";\n"
	}
	config += strings.NewReplacer("443", address, "/etc/errlore", home.Dir, "http://127.0.0.1:8080", server.URL).Replace(shipped) + "}"
	runUntilTheEnd(t, exec.Command("nginx", "-p", home.Dir, "-e", "stderr", "-c", home.Write("nginx.conf", config)), address)
	browser = lender.Client()
	browser.Jar = errtest.Got(cookiejar.New(nil))(t)
	e2e.Eventually(t, "/readyz", func() bool { return fetched(t)(browser.Get(site+"/readyz")).Status == http.StatusOK })
	return site, browser
}

func fetched(t *testing.T) func(*http.Response, error) e2e.Response {
	return func(response *http.Response, err error) e2e.Response {
		t.Helper()
		defer errtest.Got(response, err)(t).Body.Close()
		return e2e.Response{Status: response.StatusCode, Header: response.Header, Body: string(errtest.Got(io.ReadAll(response.Body))(t))}
	}
}

func TestBehindATLSProxy(t *testing.T) {
	site, browser := behindNginx(t, sampled(t), "--rate-limit", "2")
	search := func(client *http.Client, query, forwardedFor string) e2e.Response {
		request := errtest.Got(http.NewRequest(http.MethodPost, site+"/api/v1/search", strings.NewReader(e2e.JSON(map[string]string{"query": query}))))(t)
		request.Header = http.Header{"Content-Type": {"application/json"}, "X-Forwarded-For": {forwardedFor}}
		return fetched(t)(client.Do(request))
	}
	from := func(ip string) *http.Client {
		transport := browser.Transport.(*http.Transport).Clone()
		transport.DialContext = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(ip)}}).DialContext
		return &http.Client{Transport: transport}
	}
	contains(t, fetched(t)(browser.Get(site+"/")).Body, `"/errlore/`)
	status(t, search(from("127.0.0.2"), strings.Repeat("error: no slots\n", 150_000), "127.0.0.11"), http.StatusOK)
	status(t, search(from("127.0.0.2"), "error: no slots", "127.0.0.12"), http.StatusOK)
	status(t, search(from("127.0.0.2"), "error: no slots", "127.0.0.13"), http.StatusTooManyRequests)
	status(t, search(from("127.0.0.3"), "error: no slots", "127.0.0.2"), http.StatusOK)
}

// providerSettings make an OpenID provider of Django OAuth Toolkit, at which Pat is always logged in.
// It gives Pat's address and groups only at its UserInfo endpoint.
const providerSettings = `
SECRET_KEY, ALLOWED_HOSTS, ROOT_URLCONF, DEBUG = 'test', ['*'], 'provider', True
INSTALLED_APPS = ['django.contrib.auth', 'django.contrib.contenttypes', 'oauth2_provider']
DATABASES = {'default': {'ENGINE': 'django.db.backends.sqlite3', 'NAME': 'provider.db'}}
MIDDLEWARE = ['django.middleware.common.CommonMiddleware', 'provider.as_pat']
OAUTH2_PROVIDER = {'OIDC_ENABLED': True, 'PKCE_REQUIRED': True, 'OIDC_RSA_PRIVATE_KEY': open('provider.key').read(),
    'SCOPES': {'openid': '', 'email': '', 'profile': ''}, 'OAUTH2_VALIDATOR_CLASS': 'provider.Validator'}
`

const providerCode = `
from django.contrib.auth.models import User
from django.urls import include, path
from oauth2_provider.oauth2_validators import OAuth2Validator
urlpatterns = [path('o/', include('oauth2_provider.urls'))]
def as_pat(view):
    def serve(request):
        request.user = User.objects.get_or_create(username='pat', last_login='2020-01-01 00:00')[0]
        return view(request)
    return serve
class Validator(OAuth2Validator):
    def get_userinfo_claims(self, request):
        return super().get_userinfo_claims(request) | {'email': 'pat@example.org', 'email_verified': True, 'groups': ['/support']}
`

func TestSignOnThroughARealProvider(t *testing.T) {
	const python = "/usr/bin/python3" // Debian's, which finds Debian's packages
	if exec.Command(python, "-c", "import oauth2_provider, jwcrypto").Run() != nil {
		t.Skip("python3-django-oauth-toolkit is not installed")
	}
	home, provider := e2e.New(t), freeAddress(t)
	site, browser := behindNginx(t, home, "--oidc-issuer", "http://"+provider+"/o", "--oidc-client-id", "errlore", "--oidc-client-secret", "shared", "--oidc-curators", "support")
	home.Write("settings.py", providerSettings)
	home.Write("provider.py", providerCode)
	home.Write("provider.key", asPEM("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(errtest.Got(rsa.GenerateKey(rand.Reader, 2048))(t))))
	django := func(args ...string) *exec.Cmd {
		command := exec.Command(python, append([]string{"-m", "django"}, args...)...)
		command.Dir, command.Env = home.Dir, append(os.Environ(), "DJANGO_SETTINGS_MODULE=settings")
		return command
	}
	register := django("shell", "-c", `from oauth2_provider.models import Application
Application.objects.create(client_id='errlore', client_secret='shared', client_type='confidential', algorithm='RS256',
    authorization_grant_type='authorization-code', skip_authorization=True, redirect_uris='`+site+`/login/oidc/callback')`)
	for _, command := range []*exec.Cmd{django("migrate"), register} {
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	runUntilTheEnd(t, django("runserver", "--noreload", provider), provider)

	var cookies []string
	browser.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		cookies = append(cookies, next.Response.Header.Values("Set-Cookie")...)
		return nil
	}
	status(t, fetched(t)(browser.Get(site+"/login/oidc")), http.StatusOK)
	contains(t, fetched(t)(browser.Get(site+"/account")).Body, "pat@example.org", "Your role is curator")
	for _, cookie := range cookies {
		contains(t, cookie, "Secure", "HttpOnly")
	}
}
