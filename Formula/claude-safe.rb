# Builds the checkout that holds this file, once that is a tap:
#
#   brew tap local/claude-safe "$PWD"
#   brew install --HEAD local/claude-safe/claude-safe
class ClaudeSafe < Formula
  desc "Give Claude Code a project and nothing else"
  license "ISC"
  head "file://#{File.expand_path("..", __dir__)}", using: :git, branch: "main"

  depends_on "autoconf" => :build
  depends_on "automake" => :build
  depends_on "pkgconf" => :build
  depends_on "jansson"
  depends_on macos: :ventura
  depends_on "ripgrep"

  def install
    system "./autogen.sh"
    system "./configure", "--sysconfdir=#{etc}", "--localstatedir=#{var}", *std_configure_args
    system "make", "install"
  end

  def caveats
    <<~TEXT
      To set up the account that Claude Code runs as:
        claude-safe-install
      Before you remove this formula:
        claude-safe-uninstall
    TEXT
  end

  test do
    (testpath/"rules.conf").write "secret.txt\n"
    system bin/"sync-deny-paths", "--conf", "rules.conf", "--settings", "settings.json"
    assert_match "secret.txt", (testpath/"settings.json").read
  end
end
