# frozen_string_literal: true

# Speaks the samebytes adapter protocol: one JSON request a line in, one answer a line out.

require 'json'

require_relative 'lib/llm_fingerprint'

def json_text(request) = request.fetch(:json_base64).unpack1('m0')

OPERATIONS = {
  'canonicalize' => ->(request) { [LlmFingerprint.canonicalize(json_text(request))].pack('m0') },
  'fingerprint' => ->(request) { LlmFingerprint.fingerprint(json_text(request)) },
  'chain' => ->(request) { LlmFingerprint.chain(request[:fragments], request[:tool_serial]) },
  'invalidation' => ->(request) { LlmFingerprint.invalidation(request[:current], request[:previous]) },
  'divergence' => ->(request) { LlmFingerprint.divergence(request[:current], request[:previous]) }
}.freeze

def perform(request)
  op = request.fetch(:op)
  return { protocol: 1, name: 'ruby-starter', version: '0.1.0', ops: OPERATIONS.keys } if op == 'hello'

  OPERATIONS.fetch(op) { raise KeyError, "unknown operation: #{op}" }.call(request)
end

def answer(line)
  request = JSON.parse(line, symbolize_names: true)
  id = request.fetch(:id)
  { id:, result: perform(request) }
rescue LlmFingerprint::Refusal => e
  { id:, refused: e.message }
rescue StandardError => e
  { id:, error: "#{e.class}: #{e.message.scrub}" }
end

$stdout.sync = true
$stdin.each_line { |line| puts JSON.generate(answer(line)) unless line.strip.empty? }
