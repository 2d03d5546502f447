// Reads a C header through clang's syntax tree.
import { execFileSync } from "node:child_process";

export interface Field {
  name: string;
  type: string;
}

export interface CFunction {
  name: string;
  result: string;
  parameters: Field[];
}

export interface Header {
  structs: Map<string, Field[]>;
  /** By the integer typedef that stands before the constants. */
  enums: Map<string, Map<string, number>>;
  functions: CFunction[];
}

interface SyntaxNode {
  kind: string;
  name?: string;
  value?: string;
  type?: { qualType: string };
  completeDefinition?: boolean;
  isImplicit?: boolean;
  inner?: SyntaxNode[];
}

const childrenOf = (node: SyntaxNode, kind: string) =>
  node.inner?.filter((child) => child.kind === kind) ?? [];

const toField = (node: SyntaxNode): Field => ({
  name: node.name ?? "",
  type: (node.type?.qualType ?? "").replace("_Bool", "bool"),
});

const valueOf = (node: SyntaxNode): number => Number(node.value ?? node.inner?.map(valueOf)[0]);

export function readHeader(clang: string, path: string, includes: string): Header {
  const flags = [
    "--target=wasm32",
    "-ffreestanding",
    "-std=c99",
    "-fsyntax-only",
    "-Xclang",
    "-ast-dump=json",
  ];
  const json = execFileSync(clang, [...flags, "-I", includes, path], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const header: Header = { structs: new Map(), enums: new Map(), functions: [] };
  let lastTypedef = "";
  for (const node of (JSON.parse(json) as SyntaxNode).inner ?? []) {
    const { name, type } = toField(node);
    if (node.kind === "TypedefDecl") {
      lastTypedef = name;
    } else if (node.kind === "EnumDecl") {
      const constants = childrenOf(node, "EnumConstantDecl");
      header.enums.set(lastTypedef, new Map(constants.map((one) => [one.name ?? "", valueOf(one)])));
    } else if (node.kind === "RecordDecl" && node.completeDefinition && name.startsWith("lissom_")) {
      header.structs.set(name, childrenOf(node, "FieldDecl").map(toField));
    } else if (node.kind === "FunctionDecl" && !node.isImplicit) {
      const parameters = childrenOf(node, "ParmVarDecl").map(toField);
      header.functions.push({ name, result: type.slice(0, type.indexOf("(")).trim(), parameters });
    }
  }
  return header;
}
