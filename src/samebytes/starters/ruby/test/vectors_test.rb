# frozen_string_literal: true

require 'digest'
require 'json'
require 'minitest/autorun'
require 'pathname'

require_relative '../lib/llm_fingerprint'

# Runs every vendored vector, and a few inputs that no vector can carry.
class VectorsTest < Minitest::Test
  ROOT = Pathname(__dir__).parent

  def self.json_text(input) = input[:json] || input[:json_base64].unpack1('m0')

  def self.load_cases
    JSON.parse((ROOT / 'vectors/manifest.json').read)['files'].flat_map do |name, digest|
      bytes = (ROOT / 'vectors' / name).binread
      raise "#{name} does not match the manifest" unless Digest::SHA256.hexdigest(bytes) == digest

      JSON.parse(bytes, symbolize_names: true) => { kind:, vectors: }
      vectors.product(kind == 'json' ? %w[canonicalize fingerprint] : [kind])
    end
  end

  def self.load_known_failures
    path = ROOT / 'known-failures.txt'
    lines = path.exist? ? path.readlines(encoding: 'BOM|UTF-8') : []
    lines.map { |line| line.sub(/#.*/, '').split }.reject(&:empty?)
  end

  def self.entries_for(vector, operation) = [[vector[:id]], [vector[:id], operation]]

  OPERATIONS = {
    'canonicalize' => ->(input) { LlmFingerprint.canonicalize(json_text(input)) },
    'fingerprint' => ->(input) { LlmFingerprint.fingerprint(json_text(input)) },
    'chain' => ->(input) { LlmFingerprint.chain(input[:fragments], input[:tool_serial]) },
    'invalidation' => ->(input) { LlmFingerprint.invalidation(input[:current], input[:previous]) },
    'divergence' => ->(input) { LlmFingerprint.divergence(input[:current], input[:previous]) }
  }.freeze
  EXPECTED_MEMBER = { 'canonicalize' => :canonical, 'fingerprint' => :fingerprint }.freeze
  CASES = load_cases.freeze
  KNOWN_FAILURES = load_known_failures.freeze

  CASES.each do |vector, operation|
    known = KNOWN_FAILURES.intersect?(entries_for(vector, operation))
    define_method("test_#{vector[:id]} #{operation}") do
      next verify(vector, operation) unless known

      assert_raises(Minitest::Assertion, StandardError, 'a known failure passes') { verify(vector, operation) }
    end
  end

  def test_each_known_failure_names_a_vector
    entries = CASES.flat_map { |vector, operation| self.class.entries_for(vector, operation) }
    assert_empty KNOWN_FAILURES - entries
  end

  def test_a_long_number_just_past_a_tie_rounds_up
    text = '0.001531348107343693588401623006944873850443400442600250244140625001'
    assert_equal '0.0015313481073436937', LlmFingerprint.canonicalize(text)
  end

  def test_a_long_run_of_escapes_takes_little_memory
    skip 'needs Linux' unless File.exist?('/proc/self/status')
    code = 'LlmFingerprint.fingerprint(("\u65e5" * 500_000).dump); puts File.read("/proc/self/status")'
    status = IO.popen([RbConfig.ruby, '-r', "#{ROOT.expand_path}/lib/llm_fingerprint", '-e', code], &:read)
    assert_operator Integer(status[/VmHWM:\s*(\d+) kB/, 1]), :<, 70_000
  end

  def test_hostile_nesting_is_refused
    assert_raises(LlmFingerprint::Refusal) { LlmFingerprint.canonicalize(('[' * 100_000) + (']' * 100_000)) }
  end

  def test_a_lone_surrogate_in_a_chain_is_refused
    half = [0xd83d].pack('U')
    [["#{half}::A", '', nil], ['A', half, nil], ['A', '', half]].each do |source, content, tool_serial|
      assert_raises(LlmFingerprint::Refusal) { LlmFingerprint.chain([{ source:, content: }], tool_serial) }
    end
  end

  private

  def verify(vector, operation)
    vector => { input:, expect: }
    run = OPERATIONS.fetch(operation)
    return assert_raises(LlmFingerprint::Refusal) { run.call(input) } if expect.key?(:refused)

    expected = expect.fetch(EXPECTED_MEMBER.fetch(operation, :result))
    expected.nil? ? assert_nil(run.call(input)) : assert_equal(expected, run.call(input))
  end
end
