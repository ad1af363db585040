import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SUPER;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.io.IOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.EnclosingMethodAttribute;
import java.lang.classfile.attribute.InnerClassInfo;
import java.lang.classfile.attribute.InnerClassesAttribute;
import java.lang.classfile.attribute.NestHostAttribute;
import java.lang.classfile.attribute.NestMembersAttribute;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Gives each lambda in a folder of class files a class file of its own. Usage: `CompileLambdas FOLDER`.
///
/// The JVM otherwise makes that class when the lambda is first reached, and a few method handles for it, in every
/// process. Loading a class takes a fraction of that time.
///
/// A lambda that is serializable, or whose values must be boxed or widened on their way, is left to the JVM.
/// A second run changes nothing, so a change here shows only after a clean build.
final class CompileLambdas {
    /// A static call takes and leaves what the dynamic one did, so javac's stack maps stay true and are kept.
    private static final ClassFile FORMAT = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

    private static final String FACTORY = "of";
    private static final String INSTANCE = "INSTANCE";

    private final Path folder;

    /// The new classes, by the outermost class whose private methods they call.
    private final Map<ClassDesc, List<ClassDesc>> nests = new HashMap<>();

    private CompileLambdas(Path folder) {
        this.folder = folder;
    }

    public static void main(String[] args) throws IOException {
        CompileLambdas compiler = new CompileLambdas(Path.of(args[0]));
        Path unfinished = compiler.folder.resolveSibling("lambdas.unfinished");
        if (Files.exists(unfinished)) {
            System.err.println("zarrjet: an earlier build was stopped while it changed classes; run './build clean'");
            System.exit(1);
        }
        Files.createFile(unfinished);
        compiler.compileAll();
        Files.delete(unfinished);
    }

    private void compileAll() throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder)) {
            files = all.filter(file -> file.toString().endsWith(".class"))
                    .sorted()
                    .toList();
        }
        for (Path file : files) {
            if (isLeftOver(file)) {
                Files.delete(file);
            }
        }
        for (Path file : files) {
            if (!isOfLambda(file)) {
                compile(FORMAT.parse(file));
            }
        }
        for (ClassDesc host : nests.keySet()) {
            admitMembers(host);
        }
    }

    private static boolean isOfLambda(Path file) {
        return file.toString().matches(".*\\$Lambda\\d+\\.class");
    }

    /// Whether this is a lambda's class from an earlier run, whose source javac has compiled again or has lost.
    private boolean isLeftOver(Path file) throws IOException {
        if (!isOfLambda(file)) {
            return false;
        }
        ClassModel lambda = FORMAT.parse(file);
        Path host = fileOf(hostOf(lambda));
        return !Files.exists(host)
                || !membersOf(FORMAT.parse(host)).contains(lambda.thisClass().asSymbol());
    }

    private static ClassDesc hostOf(ClassModel member) {
        return member.findAttribute(Attributes.nestHost())
                .map(NestHostAttribute::nestHost)
                .orElse(member.thisClass())
                .asSymbol();
    }

    private static List<ClassDesc> membersOf(ClassModel host) {
        return host.findAttribute(Attributes.nestMembers()).stream()
                .flatMap(nest -> nest.nestMembers().stream())
                .map(ClassEntry::asSymbol)
                .toList();
    }

    private void compile(ClassModel owner) throws IOException {
        List<Lambda> lambdas = new ArrayList<>();
        MethodTransform calls = (method, element) -> {
            if (element instanceof CodeModel old) {
                method.withCode(code -> replaceCalls(owner, old, code, lambdas));
            } else {
                method.with(element);
            }
        };
        byte[] changed = FORMAT.transformClass(owner, ClassTransform.transformingMethods(calls));
        ClassDesc host = hostOf(owner);
        for (Lambda lambda : lambdas) {
            Files.write(fileOf(lambda.type()), FORMAT.build(lambda.type(), type -> lambda.build(type, owner, host)));
            nests.computeIfAbsent(host, _ -> new ArrayList<>()).add(lambda.type());
        }
        if (!lambdas.isEmpty()) {
            Files.write(fileOf(owner.thisClass().asSymbol()), changed);
        }
    }

    private static void replaceCalls(ClassModel owner, CodeModel old, CodeBuilder code, List<Lambda> lambdas) {
        for (var element : old) {
            if (element instanceof InvokeDynamicInstruction site && Lambda.suits(site)) {
                String name = owner.thisClass().asInternalName() + "$Lambda" + lambdas.size();
                lambdas.add(new Lambda(ClassDesc.ofInternalName(name), site));
                // As long as before, since the offsets in type annotations are copied as they are.
                code.invokestatic(lambdas.getLast().type(), FACTORY, site.typeSymbol())
                        .nop()
                        .nop();
            } else {
                code.with(element);
            }
        }
        old.findAttribute(Attributes.stackMapTable()).ifPresent(code::with);
    }

    private void admitMembers(ClassDesc host) throws IOException {
        ClassModel model = FORMAT.parse(fileOf(host));
        List<ClassDesc> members = new ArrayList<>(nests.get(host));
        members.addAll(membersOf(model));
        ClassTransform admit = ClassTransform.dropping(element -> element instanceof NestMembersAttribute)
                .andThen(ClassTransform.endHandler(type -> type.with(NestMembersAttribute.ofSymbols(members))));
        Files.write(fileOf(host), FORMAT.transformClass(model, admit));
    }

    private Path fileOf(ClassDesc type) {
        String descriptor = type.descriptorString();
        return folder.resolve(descriptor.substring(1, descriptor.length() - 1) + ".class");
    }

    /// @param site takes the captured values, and returns the interface. Its arguments are those of
    ///     `LambdaMetafactory.metafactory`.
    private record Lambda(ClassDesc type, InvokeDynamicInstruction site) {
        static boolean suits(InvokeDynamicInstruction site) {
            return site.bootstrapMethod().methodName().equals("metafactory")
                    && new Lambda(CD_Object, site).needsOnlyCasts();
        }

        /// The interface's method, as it is declared.
        private MethodTypeDesc erased() {
            return (MethodTypeDesc) site.bootstrapArgs().get(0);
        }

        private DirectMethodHandleDesc body() {
            return (DirectMethodHandleDesc) site.bootstrapArgs().get(1);
        }

        /// The interface's method, with this lambda's type arguments.
        private MethodTypeDesc exact() {
            return (MethodTypeDesc) site.bootstrapArgs().get(2);
        }

        private List<ClassDesc> captured() {
            return site.typeSymbol().parameterList();
        }

        private boolean needsOnlyCasts() {
            MethodTypeDesc given =
                    erased().insertParameterTypes(0, site.typeSymbol().parameterArray());
            MethodTypeDesc taken = body().invocationType();
            return body().kind() != DirectMethodHandleDesc.Kind.SPECIAL
                    && body().kind() != DirectMethodHandleDesc.Kind.INTERFACE_SPECIAL
                    && (given.returnType().equals(CD_void) || isAlike(given.returnType(), taken.returnType()))
                    && IntStream.range(0, given.parameterCount())
                            .allMatch(i -> isAlike(given.parameterType(i), taken.parameterType(i)));
        }

        private static boolean isAlike(ClassDesc one, ClassDesc other) {
            return TypeKind.from(one) == TypeKind.from(other);
        }

        void build(ClassBuilder builder, ClassModel owner, ClassDesc host) {
            builder.withVersion(owner.majorVersion(), owner.minorVersion())
                    .withFlags(ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC)
                    .withInterfaceSymbols(site.typeSymbol().returnType())
                    .with(NestHostAttribute.of(host))
                    .with(EnclosingMethodAttribute.of(owner.thisClass(), Optional.empty()))
                    .with(InnerClassesAttribute.of(
                            InnerClassInfo.of(type, Optional.empty(), Optional.empty(), ACC_FINAL | ACC_SYNTHETIC)))
                    .withMethodBody(INIT_NAME, constructor(), ACC_PRIVATE, this::construct)
                    .withMethodBody(site.name().stringValue(), erased(), ACC_PUBLIC, this::callBody);
            for (int i = 0; i < captured().size(); i++) {
                builder.withField(field(i), captured().get(i), ACC_PRIVATE | ACC_FINAL);
            }
            if (captured().isEmpty()) {
                builder.withField(INSTANCE, type, ACC_PRIVATE | ACC_STATIC | ACC_FINAL)
                        .withMethodBody(
                                CLASS_INIT_NAME,
                                MTD_void,
                                ACC_STATIC,
                                code -> create(code)
                                        .putstatic(type, INSTANCE, type)
                                        .return_());
            }
            builder.withMethodBody(
                    FACTORY,
                    site.typeSymbol(),
                    ACC_STATIC,
                    code -> (captured().isEmpty() ? code.getstatic(type, INSTANCE, type) : create(code)).areturn());
        }

        private static String field(int number) {
            return "captured" + number;
        }

        private MethodTypeDesc constructor() {
            return site.typeSymbol().changeReturnType(CD_void);
        }

        private CodeBuilder create(CodeBuilder code) {
            code.new_(type).dup();
            for (int i = 0; i < captured().size(); i++) {
                code.loadLocal(TypeKind.from(captured().get(i)), code.parameterSlot(i));
            }
            return code.invokespecial(type, INIT_NAME, constructor());
        }

        private void construct(CodeBuilder code) {
            code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
            for (int i = 0; i < captured().size(); i++) {
                code.aload(0)
                        .loadLocal(TypeKind.from(captured().get(i)), code.parameterSlot(i))
                        .putfield(type, field(i), captured().get(i));
            }
            code.return_();
        }

        private void callBody(CodeBuilder code) {
            ClassDesc owner = body().owner();
            String name = body().methodName();
            MethodTypeDesc declared = MethodTypeDesc.ofDescriptor(body().lookupDescriptor());
            if (body().kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
                code.new_(owner).dup();
            }
            for (int i = 0; i < captured().size(); i++) {
                code.aload(0).getfield(type, field(i), captured().get(i));
            }
            for (int i = 0; i < erased().parameterCount(); i++) {
                code.loadLocal(TypeKind.from(erased().parameterType(i)), code.parameterSlot(i));
                cast(code, erased().parameterType(i), exact().parameterType(i));
            }
            switch (body().kind()) {
                case STATIC, INTERFACE_STATIC -> code.invokestatic(owner, name, declared, body().isOwnerInterface());
                case VIRTUAL -> code.invokevirtual(owner, name, declared);
                case INTERFACE_VIRTUAL -> code.invokeinterface(owner, name, declared);
                case CONSTRUCTOR -> code.invokespecial(owner, INIT_NAME, declared);
                default -> throw new IllegalArgumentException(type.displayName() + " refers to " + body());
            }
            if (!erased().returnType().equals(CD_void)) {
                cast(code, body().invocationType().returnType(), erased().returnType());
            }
            code.return_(TypeKind.from(erased().returnType()));
        }

        private static void cast(CodeBuilder code, ClassDesc from, ClassDesc to) {
            if (!to.equals(from) && !to.equals(CD_Object)) {
                code.checkcast(to);
            }
        }
    }
}
