/** An HTTP client for this machine's own servers, whose traffic no proxy must see. Deno has no option for that. */
export function directClient(): Deno.HttpClient {
  const usual = Deno.env.get("NO_PROXY");
  Deno.env.set("NO_PROXY", "127.0.0.0/8,::1,localhost");
  const client = Deno.createHttpClient({});
  if (usual === undefined) Deno.env.delete("NO_PROXY");
  else Deno.env.set("NO_PROXY", usual);
  return client;
}
